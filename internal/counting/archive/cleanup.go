package archive

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// cleanupFiles bounds the files that one transaction of expire or sweep handles.
const cleanupFiles = 500

// expire moves to the trash the files whose every count is past retention.
func (a *Archive) expire(ctx context.Context) error {
	if a.opts.Retention == 0 {
		return nil
	}
	// An hour more, so that the oldest hour that Redis holds stays whole.
	horizon := startOfHour(a.inMillis(-a.opts.Retention-time.Hour) / millisPerMinute)
	for {
		files, err := listFiles(ctx, a.db.Read, `WHERE max_minute < $1 ORDER BY max_minute LIMIT $2`, horizon, cleanupFiles)
		if err != nil || len(files) == 0 {
			return err
		}
		err = a.changeManifest(ctx, func(tx *sql.Tx) error {
			end := startOfHour(files[len(files)-1].maxMinute) + 60
			if _, err := tx.ExecContext(ctx, `UPDATE tl_archive SET expired_before = $1 WHERE expired_before < $1`, end); err != nil {
				return err
			}
			return a.moveToTrash(ctx, tx, files)
		})
		if err != nil {
			return err
		}
	}
}

// sweep deletes the files in the trash whose time has come. It first sets each file's delete_after to
// 0, after which a writer that was only slow can no longer add the file to the manifest.
func (a *Archive) sweep(ctx context.Context) error {
	for {
		var paths []string
		err := a.changeManifest(ctx, func(tx *sql.Tx) (err error) {
			paths, err = sqldb.Column[string](ctx, tx, `UPDATE tl_archive_trash SET delete_after = 0
				WHERE path IN (SELECT path FROM tl_archive_trash WHERE delete_after <= $1 LIMIT $2) RETURNING path`, a.inMillis(0), cleanupFiles)
			return err
		})
		if err != nil || len(paths) == 0 {
			return err
		}
		if err := a.confirmClaim(ctx); err != nil {
			return err
		}
		for _, path := range paths {
			if err := a.store.remove(ctx, path); err != nil {
				return fmt.Errorf("delete %s: %w", a.store.locate(path), err)
			}
		}
		err = a.changeManifest(ctx, func(tx *sql.Tx) error {
			for _, path := range paths {
				if _, err := tx.ExecContext(ctx, `DELETE FROM tl_archive_trash WHERE path = $1`, path); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}
