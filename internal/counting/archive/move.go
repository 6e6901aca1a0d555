package archive

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// Besides its table's weight, a batch is bounded in log rows and bytes, because on SQLite ingest
// waits while the rows are deleted. The rows are read at most chunkLimit at a time, and the bounds
// are checked between chunks.
const (
	batchRows  = 20_000
	batchBytes = 32 << 20
	chunkLimit = 256
)

// part is a row of tl_log_partitions.
type part struct {
	id                  int
	first, folded, next int64
}

func listParts(ctx context.Context, q sqldb.Querier) ([]part, error) {
	var parts []part
	err := sqldb.Each(ctx, q, func(rows *sql.Rows) error {
		var p part
		err := rows.Scan(&p.id, &p.first, &p.folded, &p.next)
		parts = append(parts, p)
		return err
	}, `SELECT part, first_pos, checkpoint_pos, next_pos FROM tl_log_partitions ORDER BY part`)
	return parts, err
}

// batch is the oldest rows of some partitions, summed.
type batch struct {
	*table
	taken       []positionRange
	rows, bytes int64
	removals    record.Removals // as they were when the rows were read
}

// positionRange is the positions [from, to) of a partition.
type positionRange struct {
	part     int
	from, to int64
}

// move archives the rows that are old enough and lie before their partition's checkpoint. Rows that
// qualify later wait for the next pass, so that this pass ends.
func (a *Archive) move(ctx context.Context, t *table) error {
	due, err := listParts(ctx, a.db.Read)
	if err != nil {
		return err
	}
	now := a.inMillis(0)
	for {
		t.reset()
		b := &batch{table: t}
		err := a.db.Snapshot(ctx, func(tx *sql.Tx) error {
			log, err := newLogReader(ctx, tx)
			if err != nil {
				return err
			}
			b.removals = log.removals
			for _, p := range due {
				if err := a.take(ctx, log, b, p, now); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil || len(b.taken) == 0 {
			return err
		}
		if err := a.publish(ctx, t, t.planByHour(), true, func(tx *sql.Tx) error { return b.deleteRows(ctx, tx) }); err != nil {
			return err
		}
	}
}

// take adds a partition's oldest rows to a batch, while it has room.
func (a *Archive) take(ctx context.Context, log logReader, b *batch, p part, now int64) error {
	s := positionRange{part: p.id}
	if err := log.tx.QueryRowContext(ctx, `SELECT first_pos FROM tl_log_partitions WHERE part = $1`, p.id).Scan(&s.from); err != nil {
		return err
	}
	for s.to = s.from; s.to < p.folded && b.weight() < a.tableWeight && b.rows < batchRows && b.bytes < batchBytes; {
		rows, size, err := a.nextChunk(ctx, log.tx, positionRange{p.id, s.to, min(p.folded, s.to+chunkLimit)}, now)
		if err != nil {
			return err
		}
		if rows == 0 {
			break
		}
		if err := log.each(ctx, everything, b.add, `WHERE part = $1 AND pos >= $2 AND pos < $3`, p.id, s.to, s.to+rows); err != nil {
			return err
		}
		s.to, b.rows, b.bytes = s.to+rows, b.rows+rows, b.bytes+size
	}
	if s.to > s.from {
		b.taken = append(b.taken, s)
	}
	return nil
}

// nextChunk tells how many of a range's first rows to read together, and their size.
func (a *Archive) nextChunk(ctx context.Context, tx *sql.Tx, s positionRange, now int64) (n, size int64, err error) {
	var found int64
	err = sqldb.Each(ctx, tx, func(rows *sql.Rows) error {
		var writtenAt, length int64
		err := rows.Scan(&writtenAt, &length)
		// A row from far in the future was stamped by a wrong clock, and must not
		// hold up those behind it.
		young := max(now-writtenAt, writtenAt-now) < a.opts.MinAge.Milliseconds()
		if n == found && !young && size <= a.tableWeight/64 {
			n, size = n+1, size+length
		}
		found++
		return err
	}, `SELECT stored_at, length(data) FROM tl_log WHERE part = $1 AND pos >= $2 AND pos < $3 ORDER BY pos`, s.part, s.from, s.to)
	if err == nil && found != s.to-s.from {
		err = fmt.Errorf("partition %d of the log lacks rows between positions %d and %d", s.part, s.from, s.to)
	}
	return n, size, err
}

// deleteRows takes the batch's rows out of the log, unless its sums may have counts
// of a category that has been removed meanwhile.
func (b *batch) deleteRows(ctx context.Context, tx *sql.Tx) error {
	if err := checkRemovals(ctx, tx, b.removals); err != nil {
		return err
	}
	for _, s := range b.taken {
		if _, err := tx.ExecContext(ctx, `DELETE FROM tl_log WHERE part = $1 AND pos >= $2 AND pos < $3`, s.part, s.from, s.to); err != nil {
			return err
		}
	}
	// Last, since writers wait for these rows.
	for _, s := range b.taken {
		if err := execOne(ctx, tx, `UPDATE tl_log_partitions SET first_pos = $1 WHERE part = $2 AND first_pos = $3`, s.to, s.part, s.from); err != nil {
			return err
		}
	}
	return nil
}
