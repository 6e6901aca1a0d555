package sqldb

import "context"

// PublicReaders lists the roles that can read some of the tables, among PUBLIC and those
// as which Supabase and PostgREST serve the internet.
func (db *DB) PublicReaders(ctx context.Context) ([]string, error) {
	if !db.Postgres {
		return nil, nil
	}
	return Column[string](ctx, db.Read, `SELECT reader FROM (
			SELECT rolname::text FROM pg_roles WHERE rolname IN ('anon', 'authenticated', 'web_anon') UNION ALL SELECT 'public') readers(reader)
		WHERE EXISTS (SELECT FROM pg_class c WHERE relkind = 'r' AND relname LIKE 'tl\_%' AND pg_table_is_visible(c.oid) AND NOT relrowsecurity
			AND has_schema_privilege(reader, relnamespace, 'USAGE') AND has_table_privilege(reader, c.oid, 'SELECT'))
		ORDER BY 1`)
}
