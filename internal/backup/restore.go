package backup

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// Restored is the outcome of a restore.
type Restored struct {
	// Manifest has Archive set if the archive's files were written.
	Manifest
	// ArchiveMissing says that the database names files, and the archive's URL does not have them.
	ArchiveMissing bool
	// MissingFiles are the paths of the files that the URL lacks, if it has the archive at all.
	MissingFiles []string
}

// Restore loads the backup in dir into an empty database, and claims the archive for that database. It writes
// nothing until the whole backup has been verified, and it loads all rows in one transaction.
func Restore(ctx context.Context, dir string, opts Options) (Restored, error) {
	m, err := readManifest(dir)
	if err != nil {
		return Restored{}, err
	}
	m.Archive = m.Archive && !opts.NoArchive
	if err := m.verify(ctx, dir); err != nil {
		return Restored{}, err
	}
	db, err := sqldb.OpenUnmigrated(ctx, opts.DatabaseURL, true)
	if err != nil {
		return Restored{}, err
	}
	defer db.Close()
	files, err := archive.Open(db, archive.Options{URL: opts.ArchiveURL})
	if err != nil {
		return Restored{}, err
	}
	if err := m.checkEmpty(ctx, db, db.Read); err != nil {
		return Restored{}, err
	}
	if err := m.putArchive(ctx, files, dir); err != nil {
		return Restored{}, err
	}
	if err := db.MigrateTo(ctx, m.Schema); err != nil {
		return Restored{}, err
	}
	if err := m.distribute(ctx, db); err != nil {
		return Restored{}, err
	}
	if err := db.Tx(ctx, func(tx *sql.Tx) error { return m.load(ctx, db, tx, dir) }); err != nil || opts.KeepSchema {
		return Restored{Manifest: m}, err
	}
	if err = db.MigrateTo(ctx, sqldb.LatestVersion()); err == nil {
		err = files.Claim(ctx)
	}
	if err != nil && !errors.Is(err, archive.ErrMissing) {
		return Restored{}, fmt.Errorf("the rows are restored; finish with trendline serve --claim-archive, since: %w", err)
	}
	restored := Restored{Manifest: m, ArchiveMissing: err != nil}
	if m.Archive || restored.ArchiveMissing {
		return restored, nil
	}
	restored.MissingFiles, err = missingFiles(ctx, db, files)
	return restored, err
}

// distribute distributes the empty tables if the database has Citus workers, so that the rows are loaded
// straight into them. It does nothing for a backup whose rows must be migrated first.
func (m Manifest) distribute(ctx context.Context, db *sqldb.DB) error {
	migrating := slices.ContainsFunc(m.Tables, func(t table) bool { return t.Name == "tl_backfills" && t.Rows > 0 })
	if workers, err := db.Workers(ctx); err != nil || workers == 0 || migrating || m.Schema < sqldb.LatestVersion() {
		return err
	}
	return db.Distribute(ctx)
}

// missingFiles returns the paths of the files that the database names and the archive lacks. An archive that
// was kept apart from the backup may have been compacted since the backup was made.
func missingFiles(ctx context.Context, db *sqldb.DB, files *archive.Archive) (paths []string, err error) {
	var buf bytes.Buffer
	err = archive.EachFile(ctx, db.Read, func(f archive.File) error {
		if err := files.Get(ctx, f, &buf); !errors.Is(err, archive.ErrMissing) {
			return err
		}
		paths = append(paths, f.Path)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the rows are restored, but the archive cannot be checked: %w", err)
	}
	return paths, nil
}

// checkEmpty refuses a database that a server has used. It accepts one without Trendline's tables, and one
// with the empty tables that a failed restore leaves.
func (m Manifest) checkEmpty(ctx context.Context, db *sqldb.DB, q sqldb.Querier) error {
	names, err := existingTables(ctx, db, q)
	if err != nil {
		return err
	}
	for _, name := range names {
		var used bool
		if err := q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM `+name+`)`).Scan(&used); err != nil {
			return err
		} else if used && !slices.Contains(seededTables, name) {
			return fmt.Errorf("the database is not empty (%s has rows): restore into one that no server has used", name)
		}
	}
	version, err := db.Version(ctx, q)
	if err == nil && version > m.Schema {
		return fmt.Errorf("the database has schema version %d, and the backup %d: restore into one without Trendline's tables", version, m.Schema)
	}
	return err
}

func (m Manifest) putArchive(ctx context.Context, files *archive.Archive, dir string) error {
	if !m.Archive || m.Marker == "" {
		return nil
	}
	if err := m.eachFile(dir, func(path string, data []byte) error { return errors.Join(ctx.Err(), files.Put(ctx, path, data)) }); err != nil {
		return err
	}
	return files.PutMarker(ctx, m.Marker)
}

func (m Manifest) load(ctx context.Context, db *sqldb.DB, tx *sql.Tx, dir string) error {
	if err := liftTimeout(ctx, db, tx); err != nil {
		return err
	}
	if err := m.checkEmpty(ctx, db, tx); err != nil { // A server may have started on it meanwhile.
		return err
	}
	for _, t := range m.Tables {
		var err error
		if slices.Contains(seededTables, t.Name) {
			_, err = tx.ExecContext(ctx, `DELETE FROM `+t.Name)
		}
		if err == nil {
			err = t.load(ctx, db, tx, dir)
		}
		if err != nil {
			return fmt.Errorf("load %s: %w", t.Name, err)
		}
	}
	if m.Serial != 0 {
		if _, err := tx.ExecContext(ctx, db.Pick(`SELECT setval('tl_serial', $1)`, `UPDATE tl_serial SET last = $1`), m.Serial); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `UPDATE tl_log_partitions SET owner = '', lease_until = 0`); err != nil {
		return err
	}
	if err := m.pauseWebhooks(ctx, tx); err != nil {
		return err
	}
	// A new epoch invalidates the cached timelines, and marks clients' poll ids as old. The step is random,
	// so that two restores of one backup get different epochs. It is at least 2, because a difference of 1
	// marks a poll id that is ahead of the change log.
	_, err := tx.ExecContext(ctx, `UPDATE tl_changes SET epoch = epoch + $1`, 2+rand.Int64N(1<<24))
	return err
}
