package archive

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// grace is how long a file outside the manifest is left alone: time for its
// writer to commit it, or for the readers of older snapshots to open it.
const grace = time.Hour

// errRaced reports that another worker did the same work first, or that the removal
// of a category has made the work void.
var errRaced = errors.New("another archive worker got there first")

// file is a row of tl_archive_files.
type file struct {
	partition
	path                 string
	minMinute, maxMinute int64
	bytes, crc, weight   int64
	detailed, fresh      bool
}

// listFiles returns the manifest's rows that the rest of a query selects.
func listFiles(ctx context.Context, q sqldb.Querier, rest string, args ...any) ([]file, error) {
	var files []file
	err := sqldb.Each(ctx, q, func(rows *sql.Rows) error {
		var f file
		err := rows.Scan(&f.path, &f.dataset, &f.hour, &f.minMinute, &f.maxMinute, &f.bytes, &f.crc, &f.weight, &f.detailed, &f.fresh)
		files = append(files, f)
		return err
	}, `SELECT path, category, hour, min_minute, max_minute, bytes, crc32c, weight, detailed, fresh FROM tl_archive_files `+rest, args...)
	return files, err
}

// changeManifest runs fn as the manifest's only writer.
func (a *Archive) changeManifest(ctx context.Context, fn func(*sql.Tx) error) error {
	return a.db.Tx(ctx, func(tx *sql.Tx) error {
		if err := lockManifest(ctx, tx); err != nil {
			return err
		}
		return fn(tx)
	})
}

func lockManifest(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE tl_archive SET marker = marker`)
	return err
}

// inMillis returns the time that is d from now, as the database keeps it.
func (a *Archive) inMillis(d time.Duration) int64 { return a.opts.Now().Add(d).UnixMilli() }

// publish writes a table's files, and adds them to the manifest in the same
// transaction in which replace removes their inputs.
func (a *Archive) publish(ctx context.Context, t *table, plans []plan, fresh bool, replace func(*sql.Tx) error) error {
	paths := make([]string, len(plans))
	for i, p := range plans {
		paths[i] = p.newPath()
	}
	if err := a.changeManifest(ctx, func(tx *sql.Tx) error { return a.trash(ctx, tx, paths...) }); err != nil {
		return err
	}
	var enc encoder
	files, sorted := make([]file, len(plans)), t.sorted()
	for i, p := range plans {
		data, f, err := enc.encode(sorted, p)
		if err == nil {
			err = a.store.put(ctx, paths[i], data)
		}
		if err != nil {
			return fmt.Errorf("write %s: %w", a.store.locate(paths[i]), err)
		}
		f.path, f.fresh = paths[i], fresh && f.weight < a.smallWeight()
		files[i] = f
	}
	err := a.changeManifest(ctx, func(tx *sql.Tx) error {
		for _, f := range files {
			if err := a.addToManifest(ctx, tx, f); err != nil {
				return err
			}
		}
		return replace(tx)
	})
	// After errRaced the files are surely unused, and a sweep may already have taken them out of the
	// trash, so they are deleted here. After any other error the commit may have been applied, so the
	// files are left to the trash.
	if errors.Is(err, errRaced) {
		for _, path := range paths {
			if err := a.store.remove(ctx, path); err != nil {
				return err
			}
		}
	}
	return err
}

func (a *Archive) trash(ctx context.Context, tx *sql.Tx, paths ...string) error {
	for _, path := range paths {
		if _, err := tx.ExecContext(ctx, `INSERT INTO tl_archive_trash (path, delete_after) VALUES ($1, $2)`, path, a.inMillis(grace)); err != nil {
			return err
		}
	}
	return nil
}

// addToManifest moves a file from the trash to the manifest.
func (a *Archive) addToManifest(ctx context.Context, tx *sql.Tx, f file) error {
	if err := execOne(ctx, tx, `DELETE FROM tl_archive_trash WHERE path = $1 AND delete_after <> 0`, f.path); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_archive_files
		(path, category, hour, min_minute, max_minute, bytes, crc32c, weight, detailed, fresh, stored_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		f.path, f.dataset, f.hour, f.minMinute, f.maxMinute, f.bytes, f.crc, f.weight, f.detailed, f.fresh, a.inMillis(0))
	return err
}

// moveToTrash moves files from the manifest to the trash.
func (a *Archive) moveToTrash(ctx context.Context, tx *sql.Tx, files []file) error {
	for _, f := range files {
		if err := execOne(ctx, tx, `DELETE FROM tl_archive_files WHERE path = $1`, f.path); err != nil {
			return err
		}
		if err := a.trash(ctx, tx, f.path); err != nil {
			return err
		}
	}
	return nil
}

// execOne runs a statement whose row is there unless another worker took it.
func execOne(ctx context.Context, q sqldb.Querier, statement string, args ...any) error {
	n, err := sqldb.Affected(ctx, q, statement, args...)
	if err == nil && n != 1 {
		return errRaced
	}
	return err
}
