package store

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/trendline/trendline/internal/platform/sqldb"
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
}

// each scans every row into dest, and then calls row.
func (q Queries) each(ctx context.Context, s statement, row func(), dest ...any) error {
	if s.empty() {
		return nil
	}
	text, args := s.render(q.postgres)
	var querier sqldb.Querier = q.pool
	if q.tx != nil {
		querier = q.tx
	} else if q.postgres {
		return Unavailable(q.pipeline(ctx, text, args, row, dest))
	}
	return Unavailable(sqldb.Each(ctx, querier, func(rows *sql.Rows) error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		row()
		return nil
	}, text, args...))
}

// pipeline sends the planner settings and a query in one round trip, which
// PostgreSQL runs as one transaction.
func (q Queries) pipeline(ctx context.Context, text string, args []any, row func(), dest []any) error {
	conn, err := q.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var both pgx.Batch
	both.Queue(`SELECT ` + plannerSettings)
	both.Queue(text, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, dest, func() error { row(); return nil })
		return err
	})
	return conn.Raw(func(driver any) error { return driver.(*stdlib.Conn).Conn().SendBatch(ctx, &both).Close() })
}

// one scans the only row into dest, and leaves dest alone if there is none.
func (q Queries) one(ctx context.Context, s statement, dest ...any) error {
	return q.each(ctx, s, func() {}, dest...)
}

// column returns the values of a query for one column. The list is never nil.
func column[T any](ctx context.Context, q Queries, s statement) ([]T, error) {
	values := []T{}
	var value T
	err := q.each(ctx, s, func() { values = append(values, value) }, &value)
	return values, err
}

// keyed returns the rows of a query for two columns as a map.
func keyed[K comparable, V any](ctx context.Context, q Queries, s statement) (map[K]V, error) {
	found := map[K]V{}
	var key K
	var value V
	return found, q.each(ctx, s, func() { found[key] = value }, &key, &value)
}
