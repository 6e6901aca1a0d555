package eventlog

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const sweepEvery = 30 * time.Second

// sweep deletes some expired keys, snapshots and transient records, and comes back sooner if there may be more.
func (l *Log) sweep(ctx context.Context) error {
	if time.Since(l.swept) < sweepEvery {
		return nil
	}
	const batch, records = 10_000, 200
	n, err := sqldb.Affected(ctx, l.db.Write, `DELETE FROM tl_log_keys WHERE expires_at < $1 AND key_hash IN
		(SELECT key_hash FROM tl_log_keys WHERE expires_at < $1 LIMIT $2`+l.db.Pick(` FOR UPDATE SKIP LOCKED)`, `)`), l.Now().UnixMilli(), batch)
	if err != nil {
		return err
	}
	emptied, err := l.emptyTransient(ctx, records)
	if err != nil {
		return err
	}
	if n < batch && emptied < records {
		l.swept = time.Now()
	}
	_, err = l.db.Write.ExecContext(ctx, `DELETE FROM tl_buckets WHERE expires_at < `+l.clock)
	return err
}
