package webhook

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/internal/webhook/outbox"
	"github.com/trendline/trendline/trending"
)

const (
	maxURL = 2048

	trendRising = "trend.rising"

	// maxPhraseWindow keeps the promise that no trace of a phrase is stored for 8 days. A burst is found up
	// to one window after its tweets. Its hash is then kept for two more windows, or for maxAge in a message.
	maxPhraseWindow = 24 * time.Hour
)

var (
	eventTypes = []string{
		outbox.TweetCreated, outbox.TweetUpdated, outbox.TweetDeleted, outbox.NotificationCreated, outbox.UserErased, trendRising,
	}
	namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)
)

// Change creates or changes a webhook. A field that is nil keeps its value.
type Change struct {
	// URL also ends a pause that the receiver caused, unless Paused says otherwise.
	URL    *string
	Secret *string
	Events []string
	Rising *Rising
	Paused *bool
}

// Rising says which bursts are announced: those of a category and of each of its scopes.
type Rising struct {
	Category string `json:"category"`
	Window   string `json:"window"`
	MinUsers int64  `json:"min_users"`
}

func checkName(name string) error {
	if !namePattern.MatchString(name) {
		return fault.Invalid.New("name: must be 1 to 64 letters, digits, _, . or -, and start with a letter or digit")
	}
	return nil
}

// applyTo changes a webhook, and checks the result. Its errors quote neither the secret nor the URL.
func (c Change) applyTo(h *hook, now time.Time) (err error) {
	before := *h
	if c.URL != nil {
		if h.url = strings.TrimSpace(*c.URL); h.pausedBy == pausedByReceiver {
			h.pausedBy = ""
		}
	}
	if c.Paused != nil && *c.Paused {
		h.pausedBy = cmp.Or(h.pausedBy, pausedByRequest)
	} else if c.Paused != nil {
		h.pausedBy = ""
	}
	if err := cmp.Or(checkURL(h.url), c.setSecret(h, now), c.setEvents(h)); err != nil {
		return err
	}
	if h.warrantsRetry(&before) {
		h.failures, h.retryAt = 0, 0
	}
	switch {
	case h.wants(trendRising):
		if h.rising, err = cmp.Or(c.Rising, &h.rising).resolve(now); err != nil {
			return fault.At(err, "rising")
		}
	case c.Rising != nil:
		return fault.Invalid.New("rising: needs %s among the events", trendRising)
	default:
		h.rising = Rising{}
	}
	return nil
}

// warrantsRetry reports whether a change of settings is a reason to retry the receiver at once: the URL or the
// secret is new, or a pause has ended. An app that sends the same settings at every start causes no retry.
func (h *hook) warrantsRetry(before *hook) bool {
	return !h.sameReceiver(before) || (before.pausedBy != "" && h.pausedBy == "")
}

func checkURL(text string) error {
	switch u, err := url.Parse(text); {
	case err != nil || len(text) > maxURL || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return fault.Invalid.New("url: must be an http or https address of at most %d bytes", maxURL)
	case u.User != nil:
		return fault.Invalid.New("url: must hold no user name or password; the signature tells the receiver who calls")
	}
	return nil
}

func (c Change) setSecret(h *hook, now time.Time) error {
	secret, err := parseSecret(*cmp.Or(c.Secret, &h.secret))
	if err == nil && secret != h.secret {
		h.oldSecret, h.secret, h.rotatedAt = h.secret, secret, now.UnixMilli()
	}
	return err
}

func (c Change) setEvents(h *hook) error {
	for _, event := range c.Events {
		if !slices.Contains(eventTypes, event) {
			return fault.Invalid.New("events: %.64q is not one of %s", event, strings.Join(eventTypes, ", "))
		}
	}
	if c.Events != nil {
		h.events = strings.Join(slices.Compact(slices.Sorted(slices.Values(c.Events))), " ")
	}
	if h.events == "" {
		return fault.Invalid.New("events: must list at least one of %s", strings.Join(eventTypes, ", "))
	}
	return nil
}

// resolve checks the settings, and fills in their defaults.
func (r Rising) resolve(now time.Time) (Rising, error) {
	if r.MinUsers < 0 {
		return r, fault.Invalid.New("min_users: must not be negative")
	}
	window, err := wire.ParseDuration(cmp.Or(r.Window, "1h"))
	if err != nil {
		return r, fault.At(err, "window")
	}
	if strings.EqualFold(r.Category, record.Phrase) && window > maxPhraseWindow {
		return r, fault.Invalid.New("window: must be at most 24h for %s", record.Phrase)
	}
	q, err := trending.Query{Category: r.Category, Window: window, By: trending.ByRising}.Resolve(now)
	return Rising{Category: q.Category, Window: wire.FormatDuration(q.Window), MinUsers: r.MinUsers}, err
}
