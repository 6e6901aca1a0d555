package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/trendline/trendline/internal/platform/pause"
)

//go:embed migrations
var migrations embed.FS

// migrationLock is the PostgreSQL advisory lock that lets one instance migrate
// while the others wait.
const migrationLock = 0x7472656e646c696e

// lockRetry is how often an instance that waits asks for migrationLock.
const lockRetry = 50 * time.Millisecond

// ErrNoDatabase reports an address at which no server has ever stored anything.
var ErrNoDatabase = errors.New("no database")

func (db *DB) migrator() (*goose.Provider, error) {
	sources, err := fs.Sub(migrations, db.Pick("migrations/postgres", "migrations/sqlite"))
	if err != nil {
		return nil, err
	}
	dialect := goose.DialectSQLite3
	if db.Postgres {
		dialect = goose.DialectPostgres
	}
	return goose.NewProvider(dialect, db.Write, sources, goose.WithTableName("tl_schema"), goose.WithDisableGlobalRegistry(true))
}

func (db *DB) migrate(ctx context.Context) error { return db.MigrateTo(ctx, LatestVersion()) }

// MigrateTo brings the schema up to a version.
func (db *DB) MigrateTo(ctx context.Context, version int64) error {
	if db.Postgres {
		// Held around all of goose's work, which creates its version table
		// before it takes a lock of its own.
		tx, err := db.lockSchema(ctx)
		if err != nil {
			return fmt.Errorf("lock the schema: %w", err)
		}
		defer func() { _ = tx.Rollback() }()
		if err := db.createSchema(ctx); err != nil {
			return err
		}
	}
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if stored > known {
		return tooNew(stored, known)
	}
	if _, err := provider.UpTo(ctx, version); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// lockSchema returns a transaction that holds migrationLock. It polls for the lock, and holds no transaction
// between tries. Otherwise the instances that wait could take all of a pooler's sessions, and leave none for
// the instance that migrates.
func (db *DB) lockSchema(ctx context.Context) (*sql.Tx, error) {
	for {
		tx, err := db.Write.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		var locked bool
		if _, err = tx.ExecContext(ctx, allowIdle); err == nil {
			err = tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock($1)`, int64(migrationLock)).Scan(&locked)
		}
		if locked {
			return tx, nil
		}
		if err := cmp.Or(err, tx.Rollback()); err != nil {
			return nil, err
		}
		pause.For(ctx, lockRetry)
	}
}

// checkCurrent fails unless the stored schema is the latest version. It queries tl_schema directly, because
// goose would create that table in order to answer.
func (db *DB) checkCurrent(ctx context.Context) error {
	known := LatestVersion()
	var stored int64
	switch err := db.Read.QueryRowContext(ctx, `SELECT max(version_id) FROM tl_schema`).Scan(&stored); {
	case err != nil:
		return fmt.Errorf("%w (%w)", ErrNoDatabase, err)
	case stored > known:
		return tooNew(stored, known)
	case stored < known:
		return fmt.Errorf("the database has schema version %d, and this program reads %d: upgrade the server first, or run its release", stored, known)
	}
	return nil
}

func tooNew(stored, known int64) error {
	return fmt.Errorf("the database has schema version %d, but this program knows only up to %d: run the newer Trendline that last wrote it", stored, known)
}
