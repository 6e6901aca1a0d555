package eventlog

import (
	"context"
	"database/sql"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// A transient record holds phrases, which must not be kept (see record.Transient). It usually leaves
// the log within minutes, when the archive deletes it without copying it. But a log may have no
// archive, or one that is stuck. So the record's counts are erased after transientLife if it has
// been folded, and after unfoldedLife in any case.
const (
	transientLife = 10 * time.Minute
	unfoldedLife  = 10 * time.Hour
)

// noteTransient lists a record for emptyTransient.
func (l *Log) noteTransient(ctx context.Context, tx sqldb.Querier, part int, pos int64) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_log_transient VALUES ($1, $2, $3)`, part, pos, l.Now().UnixMilli())
	return err
}

// emptyTransient empties up to limit of the transient records that are due, and returns how many.
func (l *Log) emptyTransient(ctx context.Context, limit int) (int, error) {
	var due [][2]int64
	now := l.Now()
	err := sqldb.Each(ctx, l.db.Read, func(rows *sql.Rows) error {
		var part, pos int64
		err := rows.Scan(&part, &pos)
		due = append(due, [2]int64{part, pos})
		return err
	}, `SELECT t.part, t.pos FROM tl_log_transient t JOIN tl_log_partitions p ON p.part = t.part
		WHERE t.stored_at < $1 AND (t.pos < p.checkpoint_pos OR t.stored_at < $2) ORDER BY t.part, t.pos LIMIT $3`,
		now.Add(-transientLife).UnixMilli(), now.Add(-unfoldedLife).UnixMilli(), limit)
	if err != nil || len(due) == 0 {
		return 0, err
	}
	empty := record.Seal(record.Emptied())
	return len(due), l.db.Tx(ctx, func(tx *sql.Tx) error {
		for _, at := range due {
			if _, err := tx.ExecContext(ctx, `UPDATE tl_log SET data = $3 WHERE part = $1 AND pos = $2`, at[0], at[1], empty); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `DELETE FROM tl_log_transient WHERE part = $1 AND pos = $2`, at[0], at[1]); err != nil {
				return err
			}
		}
		return nil
	})
}
