package timeline

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	sweepInterval = 30 * time.Second
	// logLifetime is how long a change stays in SQL. An instance or a Redis that
	// is further behind than the log reaches starts its caches afresh.
	logLifetime = 10 * time.Minute
	sweepStep   = 10_000
)

// sweepLoop keeps the change log and the idempotency keys small.
func (s *Service) sweepLoop(life context.Context) {
	for pause.For(life, sweepInterval) {
		if err := s.sweep(life); err != nil && life.Err() == nil {
			s.opts.Logger.Warn("cannot sweep old changes and idempotency keys", "error", err)
		}
	}
}

func (s *Service) sweep(ctx context.Context) error {
	for more := true; more; {
		err := s.writer.do(ctx, func(t *txn) error {
			// Always a prefix, and never the newest row, which holds the head.
			err := t.exec(t.ctx, query(`DELETE FROM tl_changes WHERE seq < $1 AND seq <=
				(SELECT max(seq) FROM tl_changes WHERE at < $2 OR seq < $3)`,
				t.head.Seq-int64(len(t.changes)), t.now.Add(-logLifetime).UnixMilli(), t.head.Seq-2*int64(t.opts.tailLength)))
			if err != nil {
				return err
			}
			gone, err := column[string](t.ctx, t.store, query(`SELECT key FROM tl_tweet_keys WHERE at <= $1 LIMIT $2`, t.now.Add(-keyLifetime).UnixMilli(), sweepStep))
			if more = len(gone) == sweepStep; err != nil {
				return err
			}
			return t.exec(t.ctx, query(`DELETE FROM tl_tweet_keys`).matching("tl_tweet_keys", "key").over("key", gone))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
