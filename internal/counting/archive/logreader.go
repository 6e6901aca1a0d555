package archive

import (
	"context"
	"database/sql"
	"errors"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// logReader reads the log's rows in one SQL snapshot, without transient counts, and without those of the
// categories that are removed in that snapshot.
type logReader struct {
	tx       *sql.Tx
	removals record.Removals
}

func newLogReader(ctx context.Context, tx *sql.Tx) (logReader, error) {
	removals, err := readRemovals(ctx, tx)
	return logReader{tx, removals}, err
}

// each calls fn for a span's counts in the rows that a WHERE clause selects.
func (r logReader) each(ctx context.Context, s span, fn func(*record.Count) error, where string, args ...any) error {
	var data []byte
	var c record.Count
	return sqldb.Each(ctx, r.tx, func(rows *sql.Rows) (err error) {
		var part int
		var pos int64
		var sealed sql.RawBytes
		if err := rows.Scan(&part, &pos, &sealed); err != nil {
			return err
		}
		if data, err = record.UnsealInto(data, sealed); err == nil {
			err = record.EachGroup(data, func(g record.Group) error {
				if !s.hasMinute(g.Minute) || !s.hasSeries(g.Series) || record.Transient(g.Series) || r.removals.Voids(g.Series, part, pos) {
					return nil
				}
				return g.Each(&c, fn)
			})
			if errors.Is(err, record.ErrUnsupported) {
				return fault.Unavailable.Wrap(err, "the log's record %d of partition %d needs a newer Trendline: upgrade this instance", pos, part)
			}
			if !errors.Is(err, record.ErrCorrupt) {
				return err
			}
		}
		return fault.Unavailable.Wrap(err, "the log's record %d of partition %d is unreadable", pos, part)
	}, `SELECT part, pos, data FROM tl_log `+where, args...)
}
