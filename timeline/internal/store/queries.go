package store

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/platform/tracing"
)

// plannerSettings suit statements that are all sets of index lookups. Planning
// each once saves more than running it costs, and ruling out the other plans keeps
// one that was made for an empty table from scanning a full one. The settings
// last until the end of the transaction.
const plannerSettings = `set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
	set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`

// Queries reads the database, through a pool or inside a transaction.
type Queries struct {
	pool     *sql.DB
	tx       *sql.Tx
	postgres bool
	// citus says that the large tables are distributed.
	citus bool
	// pipe is set inside a transaction on PostgreSQL.
	pipe *pipeline
	// failure holds the first error of a transaction on SQLite. Nothing is sent after that, since
	// a full disk can undo the whole transaction, and each later statement would commit by itself.
	failure *error
	// standby is set by AsOf, if a replica is to be asked first.
	standby *standbyRead
}

// each scans every row into dest, and then calls row.
func (q Queries) each(ctx context.Context, s statement, row func(), dest ...any) error {
	if s.empty() {
		return nil
	}
	defer tracing.Time(ctx, tracing.SQL).End(nil) // The wait for a connection counts too.
	text, args := q.render(s)
	if q.postgres {
		return Unavailable(q.queryPostgres(ctx, text, args, row, dest))
	}
	scan := func(rows *sql.Rows) error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		row()
		return nil
	}
	if q.tx == nil {
		return Unavailable(sqldb.Each(ctx, q.pool, scan, text, args...))
	}
	if *q.failure == nil {
		*q.failure = sqldb.Each(ctx, q.tx, scan, text, args...)
	}
	return Unavailable(*q.failure)
}

// queryPostgres runs a query in the transaction, or else in one round trip with the
// planner settings, which PostgreSQL runs as one transaction.
func (q Queries) queryPostgres(ctx context.Context, text string, args []any, row func(), dest []any) error {
	if q.pipe != nil {
		return q.pipe.query(ctx, text, args, row, dest)
	}
	if q.OnReplica() {
		if answered, err := q.standby.try(ctx, &bufferedQuery{text: text, args: args, row: row, dest: dest}); answered {
			return err
		}
	}
	conn, err := q.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	pipe := pipeline{conn: conn}
	pipe.queued.Queue(`SELECT ` + q.settings())
	return pipe.query(ctx, text, args, row, dest)
}

// one scans the only row into dest, and leaves dest alone if there is none.
func (q Queries) one(ctx context.Context, s statement, dest ...any) error {
	return q.each(ctx, s, func() {}, dest...)
}

// rowsOf scans each row into dest, which points into row, and returns the copies. The list is never nil.
func rowsOf[Row any](ctx context.Context, q Queries, s statement, row *Row, dest ...any) ([]Row, error) {
	rows := []Row{}
	err := q.each(ctx, s, func() { rows = append(rows, *row) }, dest...)
	return rows, err
}

// column returns the values of a query for one column. The list is never nil.
func column[T any](ctx context.Context, q Queries, s statement) ([]T, error) {
	var value T
	return rowsOf(ctx, q, s, &value, &value)
}

// keyed returns the rows of a query for two columns as a map.
func keyed[K comparable, V any](ctx context.Context, q Queries, s statement) (map[K]V, error) {
	found := map[K]V{}
	var key K
	var value V
	return found, q.each(ctx, s, func() { found[key] = value }, &key, &value)
}
