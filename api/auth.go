package api

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/fault"
)

// tokenParam carries a user token to the event stream, since a browser's
// EventSource cannot send headers.
const tokenParam = "access_token"

// authenticate sets the caller from the request's credential. It verifies the credential before it applies
// the limit on failed sign-ins, so a good credential is never refused for the failures of others at its
// address.
func (h *handlers) authenticate(c *call, r route) (err error) {
	if h.Verifier.Open() {
		return nil
	}
	header := c.GetHeader("Authorization")
	scheme, credential, _ := strings.Cut(header, " ")
	switch {
	case strings.EqualFold(scheme, "Bearer"):
		c.caller, err = h.Verifier.Verify(c.ctx, strings.TrimSpace(credential))
	case header == "" && slices.Contains(r.params, tokenParam) && c.Query(tokenParam) != "":
		if c.caller, err = h.Verifier.Verify(c.ctx, c.Query(tokenParam)); err == nil && c.caller.User == "" {
			err = errors.New(tokenParam + " takes a user token only: URLs end up in logs")
		}
	default:
		return unauthorized("send Authorization: Bearer with a server key or a user token")
	}
	switch {
	case err == nil, errors.Is(err, fault.Unavailable):
		return err
	case errors.Is(err, access.ErrExpired): // A well-signed token is not a guess, so it is not limited. The 401 tells the client to renew it.
		return unauthorized(err.Error())
	}
	if limited := h.spendAllowance(c, "signin", addressGroup(c.ClientIP()), h.settings.RateLimitSignin); limited != nil {
		return limited
	}
	return unauthorized(err.Error())
}

func unauthorized(detail string) error {
	return &problem{Status: http.StatusUnauthorized, Code: "unauthorized", Detail: detail}
}

// authorize refuses a caller who is not in the route's audience.
func authorize(c *call, r route) error {
	switch r.who {
	case users:
		return nil
	case owner:
		_, err := c.actAs(c.param("id"))
		return err
	case moderators:
		if !c.moderates() {
			return fault.Forbidden.New("this route needs a server key or a moderator's token")
		}
		return c.refuseSuspended()
	}
	return c.serversOnly("this route")
}

// actAs returns the user that a request acts for. A server key may name any user. A token may name only its
// own user, who is also the default.
func (c *call) actAs(named string) (string, error) {
	if c.caller.User != "" && named != "" && named != c.caller.User {
		return "", fault.Forbidden.New("user_id: this token acts only as %q", c.caller.User)
	}
	return cmp.Or(named, c.caller.User), nil
}

// moderates reports whether the caller is a moderator or a server.
func (c *call) moderates() bool { return c.caller.User == "" || c.caller.Moderator }

// refuseSuspended returns an error if the caller is a moderator whose own account is suspended.
func (c *call) refuseSuspended() error {
	if c.caller.User == "" {
		return nil
	}
	c.restartTimeout()
	moderator, err := c.h.Timelines.Profile(c.ctx, c.caller.User)
	if moderator.Suspended {
		return fault.Forbidden.New("%q is suspended, and cannot moderate", moderator.ID)
	}
	return err
}

func (c *call) serversOnly(what string) error {
	if c.caller.User != "" {
		return fault.Forbidden.New("%s needs a server key, not a user token", what)
	}
	return nil
}
