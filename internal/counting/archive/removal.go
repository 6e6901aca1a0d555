package archive

import (
	"context"
	"database/sql"
	"maps"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// Drop moves a category's files, and those of its scopes, to the trash. It must be the first step of
// tx, because it takes the manifest's lock, which workers take before the log's. The same transaction
// must then store the log positions of the removal in tl_removed_categories, which makes readers skip
// the category's counts that are still in the log.
func (a *Archive) Drop(ctx context.Context, tx *sql.Tx, category string) error {
	if err := lockManifest(ctx, tx); err != nil {
		return err
	}
	const files = ` FROM tl_archive_files WHERE category IN ($1, $2)`
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_archive_trash (path, delete_after) SELECT path, CAST($3 AS BIGINT)`+files,
		category, scopesOf(category), a.inMillis(grace))
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE`+files, category, scopesOf(category))
	}
	return err
}

func readRemovals(ctx context.Context, q sqldb.Querier) (record.Removals, error) {
	removals := record.Removals{}
	err := sqldb.Each(ctx, q, removals.ScanRow, `SELECT name, marks FROM tl_removed_categories`)
	return removals, err
}

// checkRemovals returns errRaced if a category has been removed since known was read.
// Under the manifest's lock, the answer holds until tx ends.
func checkRemovals(ctx context.Context, tx *sql.Tx, known record.Removals) error {
	current, err := readRemovals(ctx, tx)
	if err == nil && !maps.EqualFunc(known, current, maps.Equal) {
		return errRaced
	}
	return err
}
