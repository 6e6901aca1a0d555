package sqldb

import (
	"context"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// LatestVersion returns the version of the schema that Open migrates to.
func LatestVersion() int64 {
	names, _ := fs.Glob(migrations, "migrations/postgres/*.sql") // They are embedded, and sorted.
	version, _ := goose.NumericComponent(names[len(names)-1])
	return version
}

// Version returns the version of the stored schema, which is 0 in a database without one.
// It fails if that is newer than this program.
func (db *DB) Version(ctx context.Context, q Querier) (version int64, err error) {
	if found, err := db.HasTable(ctx, q, "tl_schema"); err != nil || !found {
		return 0, err
	}
	err = q.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM tl_schema`).Scan(&version)
	if err == nil && version > LatestVersion() {
		err = tooNew(version, LatestVersion())
	}
	return version, err
}

// HasTable reports whether a table exists, or on PostgreSQL a sequence.
func (db *DB) HasTable(ctx context.Context, q Querier, name string) (found bool, err error) {
	err = q.QueryRowContext(ctx, db.Pick(`SELECT EXISTS (SELECT 1 FROM pg_class WHERE oid = to_regclass($1) AND relkind IN ('r', 'p', 'S'))`,
		`SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = $1)`), name).Scan(&found)
	return found, err
}
