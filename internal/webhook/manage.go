package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	maxWebhooks = 20
	// createLock is the PostgreSQL advisory lock that keeps two new webhooks from taking one name, or the last place.
	createLock = 0x746c686f6f6b73
)

// Webhook is a webhook's settings, without its secret, and the state of its deliveries.
type Webhook struct {
	Name      string    `json:"name"`
	URL       string    `json:"url"`
	Events    []string  `json:"events"`
	Rising    *Rising   `json:"rising"`
	CreatedAt time.Time `json:"created_at"`
	Paused    bool      `json:"paused"`
	// PausedBy is "request", "receiver" or "restore".
	PausedBy string `json:"paused_by,omitempty"`
	// Backlog counts the messages that wait, and OldestAt is the time of the first one's event.
	Backlog  int64     `json:"backlog"`
	OldestAt time.Time `json:"oldest_at,omitzero"`
	// Delivered and Dropped count from the webhook's creation.
	Delivered   int64     `json:"delivered"`
	Dropped     int64     `json:"dropped"`
	LastError   string    `json:"last_error,omitempty"`
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

func (h *hook) public() Webhook {
	w := Webhook{Name: h.name, URL: h.url, Events: strings.Fields(h.events), CreatedAt: timeOf(h.createdAt),
		Paused: h.pausedBy != "", PausedBy: h.pausedBy, Backlog: h.backlog, OldestAt: timeOf(h.oldestAt),
		Delivered: h.delivered, Dropped: h.dropped, LastError: h.lastError, LastErrorAt: timeOf(h.lastErrorAt)}
	if h.wants(trendRising) {
		w.Rising = new(h.rising)
	}
	return w
}

// timeOf reads Unix milliseconds, of which 0 is no time.
func timeOf(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

// List returns every webhook, in order of name.
func (s *Service) List(ctx context.Context) ([]Webhook, error) {
	hooks, err := s.queue.all(ctx)
	list := make([]Webhook, len(hooks))
	for i, h := range hooks {
		list[i] = h.public()
	}
	return list, err
}

// Get returns one webhook.
func (s *Service) Get(ctx context.Context, name string) (Webhook, error) {
	if err := checkName(name); err != nil {
		return Webhook{}, err
	}
	list, err := s.List(ctx)
	i := slices.IndexFunc(list, func(w Webhook) bool { return w.Name == name })
	if err != nil || i < 0 {
		return Webhook{}, cmp.Or(err, noWebhook(name))
	}
	return list[i], nil
}

// Put creates or changes a webhook. Its events are those that happen from now on.
func (s *Service) Put(ctx context.Context, name string, change Change) (Webhook, error) {
	if err := checkName(name); err != nil {
		return Webhook{}, err
	}
	if err := s.outbox.Flush(ctx); err != nil { // Earlier changes go by the earlier settings.
		return Webhook{}, err
	}
	defer s.queue.wake()
	db, now := s.queue.db, s.opts.Now()
	h := &hook{name: name, createdAt: now.UnixMilli()}
	var before hook
	err := db.Tx(ctx, func(tx *sql.Tx) error {
		if db.Postgres {
			if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(createLock)); err != nil {
				return err
			}
		}
		hooks, err := s.queue.lockAll(ctx, tx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(hooks, func(h *hook) bool { return h.name == name }); i >= 0 {
			h, before = hooks[i], *hooks[i]
		} else if len(hooks) >= maxWebhooks {
			return fault.Invalid.New("name: there are %d webhooks already, which is the limit", maxWebhooks)
		}
		if err := change.applyTo(h, now); err != nil {
			return err
		}
		return h.save(ctx, tx)
	})
	if err == nil && h.backlog > 0 && h.warrantsRetry(&before) {
		err = s.queue.retryNow(ctx, name, now)
	}
	return h.public(), unavailable(err)
}

// Delete removes a webhook, with its backlog. After an error, calling it again finishes the work.
func (s *Service) Delete(ctx context.Context, name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	defer s.queue.wake()
	err := s.queue.inSteps(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) (int64, error) {
		messages, err := h.remove(ctx, tx, amongOldest, stepRows)
		if h.dropped, h.pausedBy = h.dropped+messages, cmp.Or(h.pausedBy, pausedByRequest); err != nil {
			return 0, err
		}
		bursts, err := h.forgetBursts(ctx, tx, math.MaxInt64)
		return max(messages, bursts), err
	})
	if err != nil {
		return err
	}
	return unavailable(s.queue.db.Tx(ctx, func(tx *sql.Tx) error {
		if n, err := sqldb.Affected(ctx, tx, `DELETE FROM tl_webhooks WHERE name = $1`, name); n == 0 {
			return cmp.Or(err, noWebhook(name))
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM tl_webhook_messages WHERE webhook = $1`, name)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM tl_webhook_bursts WHERE webhook = $1`, name)
		}
		return err
	}))
}
