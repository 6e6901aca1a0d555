package eventlog

import (
	"context"
	"database/sql"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// RemoveCategory voids a category's counts in the archive, the log and the snapshots,
// and forgets its settings and scopes, all in one transaction. It takes its locks in the
// order that all others do: the archive's manifest, the registry, the partitions.
func (r *registry) RemoveCategory(ctx context.Context, name string) error {
	return unavailable(r.db.Tx(ctx, func(tx *sql.Tx) error {
		if archive := r.log.Archive; archive != nil {
			if err := archive.Drop(ctx, tx, name); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, changeCategories, versionStep()); err != nil {
			return err
		}
		for _, statement := range []string{
			`DELETE FROM tl_categories WHERE name = $1`,
			`DELETE FROM tl_scopes WHERE category = $1`,
			`DELETE FROM tl_buckets WHERE category = $1 OR substr(category, 1, length($1) + 1) = $1 || '?'`,
		} {
			if _, err := tx.ExecContext(ctx, statement, name); err != nil {
				return err
			}
		}
		// This comes last, since every writer of events and tweets waits for the partitions.
		marks, err := r.log.appendEverywhere(ctx, tx, record.Removal(name))
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO tl_removed_categories (name, marks) VALUES ($1, $2)
				ON CONFLICT (name) DO UPDATE SET marks = $2`, name, marks.String())
		}
		return err
	}))
}

func readRemovals(ctx context.Context, q sqldb.Querier) (record.Removals, error) {
	removals := record.Removals{}
	err := sqldb.Each(ctx, q, removals.ScanRow, `SELECT name, marks FROM tl_removed_categories`)
	return removals, err
}

// appendEverywhere adds a record to every partition, and returns the positions after it.
func (l *Log) appendEverywhere(ctx context.Context, tx *sql.Tx, r record.Record) (record.Positions, error) {
	partitions, err := sqldb.Column[int](ctx, tx, `SELECT part FROM tl_log_partitions ORDER BY part`)
	if err != nil {
		return nil, err
	}
	marks := record.Positions{}
	for _, part := range partitions {
		pos, err := l.insert(ctx, tx, part, r)
		if err != nil {
			return nil, err
		}
		marks[part] = pos + 1
	}
	return marks, nil
}
