// Package sqldb opens PostgreSQL or SQLite behind database/sql and keeps the
// schema current.
//
// Both take $1-style parameters, ON CONFLICT and RETURNING, so most statements
// are written once. Times are stored as Unix milliseconds, and every table's
// name starts with tl_, so that a database can be shared.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// DB is an open, migrated database.
type DB struct {
	// Read runs queries. On SQLite it cannot write.
	Read *sql.DB
	// Write runs statements that change data. On SQLite it has one connection:
	// using it inside Tx, or with its rows still open, waits for ever.
	Write *sql.DB
	// Postgres tells the dialect.
	Postgres bool

	close func() error
}

// Querier is a *sql.DB or a *sql.Tx.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Open connects to a postgres://… or sqlite:PATH address and migrates it.
func Open(ctx context.Context, url string) (*DB, error) {
	switch scheme, path, _ := strings.Cut(url, ":"); scheme {
	case "postgres", "postgresql":
		return openPostgres(ctx, url)
	case "sqlite":
		return openSQLite(ctx, strings.TrimPrefix(path, "//"))
	}
	return nil, errors.New("the database URL must start with postgres:// or sqlite:, as in sqlite:data/trendline.db")
}

// Close releases the connections.
func (db *DB) Close() error { return db.close() }

// Pick returns the statement for this database's dialect.
func (db *DB) Pick(postgres, sqlite string) string {
	if db.Postgres {
		return postgres
	}
	return sqlite
}

// Tx runs fn in a write transaction, and commits if it returns nil. When the
// commit itself fails, it may have been applied all the same.
func (db *DB) Tx(ctx context.Context, fn func(*sql.Tx) error) error {
	return inTx(ctx, db.Write, nil, fn)
}

// Snapshot runs fn in a read-only transaction that sees one moment.
func (db *DB) Snapshot(ctx context.Context, fn func(*sql.Tx) error) error {
	if !db.Postgres {
		return inTx(ctx, db.Read, &sql.TxOptions{ReadOnly: true}, fn)
	}
	return inTx(ctx, db.Read, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, allowIdle); err != nil {
			return err
		}
		return fn(tx)
	})
}

func inTx(ctx context.Context, pool *sql.DB, opts *sql.TxOptions, fn func(*sql.Tx) error) error {
	tx, err := pool.BeginTx(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Each runs a query and calls scan for each row.
func Each(ctx context.Context, q Querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
