package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline"
)

// eraseTimeout is long, since a user can have a great many tweets and followers.
const eraseTimeout = 10 * time.Minute

func getProfile(c *call) error { return c.ok(c.timelines().Profile(c.ctx, c.param("id"))) }

func getProfiles(c *call) error {
	ids, err := c.ids()
	if err != nil {
		return err
	}
	profiles, err := c.timelines().Profiles(c.ctx, ids)
	return c.ok(map[string]any{"users": profiles}, err)
}

func patchProfile(c *call) error {
	var change timeline.ProfileChange
	avatar := json.RawMessage(nil) // Null removes it, as "" does.
	if err := c.decode(map[string]any{"name": &change.Name, "avatar_url": &avatar, "metadata": &change.Metadata, "protected": &change.Protected}); err != nil {
		return err
	}
	if avatar != nil {
		if change.AvatarURL = new(""); json.Unmarshal(avatar, change.AvatarURL) != nil {
			return fault.Invalid.New("avatar_url: must be a string or null")
		}
	}
	return c.ok(c.timelines().SetProfile(c.ctx, c.param("id"), change))
}

func suspend(c *call) error { return c.noContent(c.timelines().Suspend(c.ctx, c.param("id"))) }

func unsuspend(c *call) error { return c.noContent(c.timelines().Unsuspend(c.ctx, c.param("id"))) }

func (h *handlers) erase(c *call) error {
	ctx, cancel := context.WithTimeout(c.ctx, eraseTimeout)
	defer cancel()
	c.setWriteDeadline(time.Now().Add(eraseTimeout + writeTimeout))
	return c.noContent(h.Timelines.Erase(ctx, c.param("id")))
}

// eraseByDelete can be turned off, because a client that drops the end of a path,
// such as that of an unfollow, would erase the user by accident.
func (h *handlers) eraseByDelete(c *call) error {
	if h.settings.EraseByDelete == "off" {
		return fault.Forbidden.New("TRENDLINE_ERASE_BY_DELETE is off: erase a user with POST /v1/users/{id}/erasure")
	}
	return h.erase(c)
}

func follow(c *call) error {
	requested, err := c.timelines().FollowOrRequest(c.ctx, c.param("id"), c.param("target"))
	if requested {
		c.Status(http.StatusAccepted)
		return nil
	}
	return c.noContent(err)
}

// changePair returns a handler that calls change with two ids from the path: the parameter id, and the parameter
// that other names.
func changePair(change func(*timeline.Service, context.Context, string, string) error, other string) func(*call) error {
	return func(c *call) error { return c.noContent(change(c.timelines(), c.ctx, c.param("id"), c.param(other))) }
}
