//go:build cgo && !noduckdb

package exact

import (
	"context"
	"database/sql"
)

// findDeficit sets the outcome's deficit. It sums only the items that share a bin (see rank) with a
// retraction. DuckDB skips the row groups whose statistics show no negative count, so an hour without
// retractions costs only a look at the files' footers.
func (q *duckQuery) findDeficit(ctx context.Context) error {
	var bins []int64
	err := q.each(ctx, func(rows *sql.Rows) error {
		var bin int64
		err := rows.Scan(&bin)
		bins = append(bins, bin)
		return err
	}, `SELECT DISTINCT bin FROM `+q.rows()+` WHERE "count" < 0`)
	if err != nil || len(bins) == 0 {
		return err
	}
	return q.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&q.deficit) },
		`SELECT greatest(-min(n), 0)::BIGINT FROM (SELECT sum("count") AS n FROM `+q.rows()+` WHERE `+inBins+` GROUP BY item)`, sql.Named("bins", bins))
}
