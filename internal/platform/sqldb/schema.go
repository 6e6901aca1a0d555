package sqldb

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// createSchema creates the first schema of PostgreSQL's search_path, if none on it exists.
func (db *DB) createSchema(ctx context.Context) error {
	missing, err := Column[string](ctx, db.Write, `SELECT replace((parse_ident(entry))[1], '$user', current_user)
		FROM split_part(current_setting('search_path'), ',', 1) entry WHERE current_schema() IS NULL AND entry NOT IN ('', '""')`)
	if err != nil || len(missing) == 0 {
		return err
	}
	name := pgx.Identifier{missing[0]}.Sanitize()
	// To start afresh beside tables that were meant to move would look like the loss of all data.
	others, err := Column[string](ctx, db.Write, `SELECT schemaname::text FROM pg_tables WHERE tablename = 'tl_schema' ORDER BY 1`)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return fmt.Errorf("search_path names the schema %s, which is missing or closed to this role, while Trendline's tables are in %q: "+
			"move them (see docs/postgresql.md), or run CREATE SCHEMA %[1]s to start a second deployment", name, others[0])
	}
	if _, err := db.Write.ExecContext(ctx, `CREATE SCHEMA `+name); err != nil {
		return fmt.Errorf("create the schema %s, which search_path names: %w", name, err)
	}
	return nil
}
