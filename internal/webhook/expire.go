package webhook

import (
	"context"
	"database/sql"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	// maxAge is how long after its event a message is dropped.
	maxAge = 3 * 24 * time.Hour
	// forgetDelay lets ended bursts gather, so that they cost at most one write in that time.
	forgetDelay = time.Minute
)

// overdue reports whether the oldest message has outlived maxAge.
func (h *hook) overdue(now time.Time) bool {
	return h.backlog > 0 && h.oldestAt < now.Add(-maxAge).UnixMilli()
}

// hasExpired reports whether expire has work.
func (h *hook) hasExpired(now time.Time) bool {
	return h.overdue(now) || (h.firstEnd != 0 && h.firstEnd < now.Add(-forgetDelay).UnixMilli())
}

// expire drops some of the messages that have outlived maxAge, and forgets some of the bursts that have ended.
func (q *queue) expire(ctx context.Context, name string, now time.Time) error {
	return q.update(ctx, name, func(ctx context.Context, tx *sql.Tx, h *hook) error {
		n, err := h.remove(ctx, tx, amongOldest+` AND at < $3`, stepRows, now.Add(-maxAge).UnixMilli())
		if h.dropped += n; err == nil {
			_, err = h.forgetBursts(ctx, tx, now.UnixMilli())
		}
		return err
	})
}

// forgetBursts deletes up to stepRows of a locked webhook's bursts that end before a time.
func (h *hook) forgetBursts(ctx context.Context, tx *sql.Tx, before int64) (int64, error) {
	return sqldb.Affected(ctx, tx, `DELETE FROM tl_webhook_bursts WHERE (webhook, series, item) IN
		(SELECT webhook, series, item FROM tl_webhook_bursts WHERE webhook = $1 AND ends_at < $2 LIMIT $3)`, h.name, before, stepRows)
}
