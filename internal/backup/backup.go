package backup

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// oldestSchema is that of the first release.
const oldestSchema = 3

// Options says which deployment to back up, or to restore into.
type Options struct {
	DatabaseURL, ArchiveURL string
	// NoArchive copies only the database.
	NoArchive bool
	// KeepSchema has Restore leave the database as the release that was backed up had it.
	KeepSchema bool
}

// Write makes a backup in dir, which must be absent or empty. After an error, it is empty.
func Write(ctx context.Context, dir string, opts Options) (Manifest, error) {
	db, err := sqldb.OpenUnmigrated(ctx, opts.DatabaseURL, false)
	if err != nil {
		return Manifest{}, err
	}
	defer db.Close()
	if version, err := db.Version(ctx, db.Read); err != nil {
		return Manifest{}, err
	} else if version < oldestSchema {
		return Manifest{}, sqldb.ErrNoDatabase
	}
	w := writer{dir: dir, db: db, Manifest: Manifest{Format: format, Archive: !opts.NoArchive}}
	if w.files, err = archive.Open(db, archive.Options{URL: opts.ArchiveURL}); err != nil {
		return Manifest{}, err
	}
	if err := w.begin(); err != nil {
		return Manifest{}, err
	}
	if err := w.fill(ctx); err != nil {
		return Manifest{}, errors.Join(err, w.discard())
	}
	return w.Manifest, nil
}

// writer makes one backup.
type writer struct {
	Manifest
	dir   string
	db    *sqldb.DB
	files *archive.Archive
	buf   bytes.Buffer
}

// staging returns the folder for the archive files that are copied before the snapshot begins.
func (w *writer) staging() string { return filepath.Join(w.dir, "staging") }

func (w *writer) begin() error {
	if err := os.MkdirAll(w.dir, dirMode); err != nil {
		return err
	}
	if entries, err := os.ReadDir(w.dir); err != nil {
		return err
	} else if len(entries) > 0 {
		return fmt.Errorf("%s is not empty: each backup needs a folder of its own", w.dir)
	}
	if err := os.Chmod(w.dir, dirMode); err != nil {
		return err
	}
	return os.Mkdir(w.staging(), dirMode) // If two backups start at once in this folder, this fails for one of them.
}

func (w *writer) discard() (err error) {
	for _, name := range []string{manifestName, "tables", "archive", "staging"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(w.dir, name)))
	}
	return err
}

func (w *writer) fill(ctx context.Context) error {
	if w.Archive {
		if err := archive.EachFile(ctx, w.db.Read, func(f archive.File) error { return w.stage(ctx, f) }); err != nil {
			return err
		}
	}
	if err := w.db.SnapshotAll(ctx, func(tx *sql.Tx) error { return w.copySnapshot(ctx, tx) }); err != nil {
		return err
	}
	if err := os.RemoveAll(w.staging()); err != nil {
		return err
	}
	if err := w.write(w.dir); err != nil {
		return err
	}
	return syncTree(w.dir)
}

// stage copies an archive file before the snapshot begins. A missing file is skipped, since it may have been
// replaced by now; keep fails if the snapshot still names it.
func (w *writer) stage(ctx context.Context, f archive.File) error {
	if err := w.files.Get(ctx, f, &w.buf); errors.Is(err, archive.ErrMissing) {
		return nil
	} else if err != nil {
		return err
	}
	return writeFile(filepath.Join(w.staging(), archivePath(f.Path)), w.buf.Bytes())
}

// keep adds an archive file that the snapshot names to the backup. It moves the staged copy if there is one,
// and otherwise fetches the file.
func (w *writer) keep(ctx context.Context, f archive.File) error {
	w.Files++
	name := filepath.Join(w.dir, archivePath(f.Path))
	if err := os.MkdirAll(filepath.Dir(name), dirMode); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(w.staging(), archivePath(f.Path)), name); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := w.files.Get(ctx, f, &w.buf); err != nil {
		return err
	}
	return writeFile(name, w.buf.Bytes())
}

func (w *writer) copySnapshot(ctx context.Context, tx *sql.Tx) (err error) {
	w.TakenAt = time.Now().UTC().Truncate(time.Second)
	if err := liftTimeout(ctx, w.db, tx); err != nil {
		return err
	}
	if w.Schema, err = w.db.Version(ctx, tx); err != nil {
		return err
	}
	if w.Marker, err = archive.Marker(ctx, tx); err != nil {
		return err
	}
	if w.Archive {
		if err := archive.EachFile(ctx, tx, func(f archive.File) error { return w.keep(ctx, f) }); err != nil {
			return err
		}
	}
	names, err := existingTables(ctx, w.db, tx)
	if err != nil {
		return err
	}
	for _, name := range names {
		t, err := dumpTable(ctx, tx, name, w.dir)
		if err != nil {
			return fmt.Errorf("copy %s: %w", name, err)
		}
		w.Tables = append(w.Tables, t)
	}
	if found, err := w.db.HasTable(ctx, tx, serialTable); err != nil || !found {
		return err
	}
	return tx.QueryRowContext(ctx, w.db.Pick(`SELECT last_value FROM `, `SELECT last FROM `)+serialTable).Scan(&w.Serial)
}
