package sqldb

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// migrationLock is the PostgreSQL advisory lock that lets one instance migrate
// while the others wait.
const migrationLock = 0x7472656e646c696e

func (db *DB) migrate(ctx context.Context) error {
	dialect, dir := goose.DialectSQLite3, "migrations/sqlite"
	if db.Postgres {
		dialect, dir = goose.DialectPostgres, "migrations/postgres"
		// Held around all of goose's work, which creates its version table
		// before it takes a lock of its own.
		tx, err := db.Write.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		if _, err := tx.ExecContext(ctx, fmt.Sprintf(`%s; SELECT pg_advisory_xact_lock(%d)`, allowIdle, int64(migrationLock))); err != nil {
			return fmt.Errorf("lock the schema: %w", err)
		}
	}
	sources, err := fs.Sub(migrations, dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db.Write, sources, goose.WithTableName("tl_schema"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if stored > known {
		return fmt.Errorf("the database has schema version %d, but this program knows only up to %d: run the newer Trendline that last wrote it", stored, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
