package exact

import (
	"context"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// StoredBlocklist is an Options.Blocked for a program that runs no engine.
func StoredBlocklist(db *sqldb.DB) func(context.Context, string) ([]string, error) {
	return func(ctx context.Context, category string) ([]string, error) {
		return sqldb.Column[string](ctx, db.Read, `SELECT item FROM tl_blocklist WHERE category = $1`, category)
	}
}
