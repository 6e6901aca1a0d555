package write

import (
	"context"
	"time"
)

const (
	// LogLifetime is how long a change stays in SQL, once the consumers have it. An
	// instance or a Redis that is further behind starts its caches afresh.
	LogLifetime = 10 * time.Minute
	sweepStep   = 5000
)

// Sweep deletes old changes, idempotency keys and notifications.
func (w *Writer) Sweep(ctx context.Context) error {
	if err := w.consumers.CatchUp(ctx); err != nil { // If no instance is a worker, this is what lets the log shrink.
		return err
	}
	var now time.Time
	for more := true; more; {
		err := w.transactAlone(ctx, func(t *txn) error {
			if err := t.start(0); err != nil {
				return err
			}
			now = t.began.Now
			// A row from far in the future was written by a wrong clock, and must not stop the sweep.
			swept, err := t.SweepLog(t.ctx, now.Add(-LogLifetime), now.Add(LogLifetime), sweepStep)
			if err != nil {
				return err
			}
			keys, err := t.ReceiptsUntil(t.ctx, now.Add(-keyLifetime), sweepStep)
			if more = max(swept, len(keys)) == sweepStep; err != nil {
				return err
			}
			return t.DeleteReceipts(t.ctx, keys, now.Add(-keyLifetime))
		})
		if err != nil {
			return err
		}
	}
	return w.consumers.Notifier.Sweep(ctx, now)
}
