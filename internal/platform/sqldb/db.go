package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/trendline/trendline/internal/platform/tracing"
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

	scrubber *scrubber // nil on PostgreSQL
	// snapshots is a semaphore that limits how many calls of Snapshot run at once on PostgreSQL. Each can
	// last a minute, and connections must be left for commits and leases.
	snapshots chan struct{}
	close     func() error
}

// mode is how a database is opened.
type mode struct {
	// prepare migrates or checks the schema once the database answers.
	prepare func(*DB, context.Context) error
	// conns is the size of the pool of connections to PostgreSQL.
	conns int
	// writes says that the caller will write. A missing SQLite file is then created, and PostgreSQL must be a primary.
	writes bool
}

// Open connects to a postgres://… or sqlite:PATH address and migrates it.
func Open(ctx context.Context, url string) (*DB, error) { return OpenPool(ctx, url, defaultConns) }

// OpenPool is Open with at most conns connections to PostgreSQL, which is at least MinConns.
func OpenPool(ctx context.Context, url string, conns int) (*DB, error) {
	return open(ctx, url, mode{prepare: (*DB).migrate, conns: conns, writes: true})
}

// OpenExisting is Open for a program that only reads. It creates and migrates
// nothing, since a running server of an older release could not follow.
func OpenExisting(ctx context.Context, url string) (*DB, error) {
	return open(ctx, url, mode{prepare: (*DB).checkCurrent, conns: defaultConns})
}

// OpenUnmigrated is Open for a caller that works on the schema as it finds it. With create it
// makes a SQLite file, and needs a PostgreSQL that takes writes.
func OpenUnmigrated(ctx context.Context, url string, create bool) (*DB, error) {
	return open(ctx, url, mode{prepare: func(*DB, context.Context) error { return nil }, conns: MinConns, writes: create})
}

func open(ctx context.Context, url string, m mode) (*DB, error) {
	if path, ok := sqlitePath(url); ok {
		if _, err := os.Stat(path); err != nil && !m.writes {
			return nil, fmt.Errorf("%w (%w)", ErrNoDatabase, err)
		}
		return openSQLite(ctx, path, m.prepare)
	}
	if scheme, _, _ := strings.Cut(url, ":"); scheme == "postgres" || scheme == "postgresql" {
		return openPostgres(ctx, url, m)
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
	select {
	case db.snapshots <- struct{}{}:
		defer func() { <-db.snapshots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return inTx(ctx, db.Read, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, allowIdle); err != nil {
			return err
		}
		return fn(tx)
	})
}

func inTx(ctx context.Context, pool *sql.DB, opts *sql.TxOptions, fn func(*sql.Tx) error) error {
	ctx, step := tracing.Start(ctx, tracing.SQL, "transaction")
	defer step.End(nil)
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
