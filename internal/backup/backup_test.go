package backup

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

func TestBackupWhileCountingAndCompacting(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		t.Parallel()
		s := archived(t, emptyAt(t, url))
		var dirs []string
		for range 4 {
			// A round is shorter than the hour for which a replaced file stays, and deletes the last round's.
			s.clock.Advance(time.Hour)
			backing, done := context.WithCancel(t.Context())
			var worker errgroup.Group
			worker.Go(func() (err error) {
				for i := 0; err == nil && (i < 8 || backing.Err() == nil); i++ {
					if i < 5 {
						s.clock.Advance(10 * time.Minute)
					}
					if err = s.count(); err == nil {
						err = s.files.Pass(t.Context())
					}
				}
				return err
			})
			dirs = append(dirs, s.backup())
			done()
			must(t, worker.Wait())
		}
		var before int64
		for _, dir := range dirs {
			n := restore(t, dir, emptyAt(t, testserver.SQLiteURL(t))).events()
			if n <= before {
				t.Fatalf("a backup has %d events, and the one before it %d", n, before)
			}
			before = n
		}
	})
}

func TestDamageIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	t.Parallel()
	dir := archived(t, emptyAt(t, testserver.SQLiteURL(t))).backup()
	target := t.TempDir()
	opts := Options{DatabaseURL: "sqlite:" + filepath.Join(target, "db"), ArchiveURL: filepath.Join(target, "archive")}
	refused := func(words ...string) {
		t.Helper()
		_, err := Restore(t.Context(), dir, opts)
		mentions(t, err, words...)
		if written, _ := os.ReadDir(target); len(written) > 0 {
			t.Fatalf("after %v, there is %v", err, written)
		}
	}
	eachPath(t, dir, func(path string, info fs.FileInfo) {
		if info.IsDir() {
			return
		}
		good, err := os.ReadFile(path)
		must(t, err)
		spoilt := [][]byte{append(bytes.Clone(good), 1)}
		if len(good) > 0 {
			flipped := bytes.Clone(good)
			flipped[len(good)/2] ^= 1
			spoilt = append(spoilt, flipped, good[:len(good)-1])
		}
		for _, data := range spoilt {
			must(t, os.WriteFile(path, data, fileMode))
			refused("damaged", info.Name())
		}
		must(t, os.Remove(path))
		refused(info.Name())
		must(t, os.WriteFile(path, good, fileMode))
	})

	good, err := readManifest(dir)
	must(t, err)
	for word, change := range map[string]func(*Manifest){
		"format 2":           func(m *Manifest) { m.Format++ },
		"schema version":     func(m *Manifest) { m.Schema++ },
		"inside the archive": func(m *Manifest) { m.Marker = "../marker" },
		"unknown table":      func(m *Manifest) { m.Tables = []table{{Name: "customers"}} },
		"":                   func(*Manifest) {},
	} {
		m := good
		change(&m)
		must(t, os.Remove(filepath.Join(dir, manifestName)))
		if must(t, m.write(dir)); word != "" {
			refused(word)
		} else if n := restore(t, dir, emptyAt(t, testserver.SQLiteURL(t))).events(); n != 4 {
			t.Fatalf("the mended backup has %d events", n)
		}
	}
}

func TestRestoreRefusesADatabaseInUse(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		s := archived(t, emptyAt(t, url))
		dir, opts := s.backup(), emptyAt(t, url)
		must(t, s.count())
		_, err := Restore(t.Context(), dir, opts)
		mentions(t, err, "not empty")
		if _, err := os.Stat(opts.ArchiveURL); err == nil || s.events() != 5 {
			t.Fatal("the refused restore wrote something")
		}
	})
}

func TestFailedRestoreCanBeRepeated(t *testing.T) {
	t.Parallel()
	s := archived(t, emptyAt(t, testserver.SQLiteURL(t)))
	good := s.backup()
	_, err := s.db.Write.Exec(`INSERT INTO tl_inboxes VALUES ('ada', 'not a number')`)
	must(t, err)
	opts := emptyAt(t, testserver.PostgresURL(t))
	_, err = Restore(t.Context(), s.backup(), opts)
	mentions(t, err, "tl_inboxes")
	if n := restore(t, good, opts).events(); n != 4 {
		t.Fatalf("got %d events", n)
	}
}

func TestBackupFolder(t *testing.T) {
	t.Parallel()
	s, dir := archived(t, emptyAt(t, testserver.SQLiteURL(t))), t.TempDir()
	must(t, os.Chmod(dir, 0o755))
	_, err := Write(t.Context(), dir, Options{DatabaseURL: testserver.SQLiteURL(t), ArchiveURL: s.ArchiveURL})
	mentions(t, err, "no database")
	_, err = Write(t.Context(), dir, emptyAt(t, s.DatabaseURL))
	mentions(t, err, ".parquet is missing")

	_, err = Write(t.Context(), dir, s.Options) // The failures have left it empty.
	must(t, err)
	eachPath(t, dir, func(path string, info fs.FileInfo) {
		if info.Mode().Perm()&0o077 != 0 || strings.HasSuffix(path, "staging") {
			t.Errorf("the backup has %s, with the mode %s", path, info.Mode())
		}
	})
	_, err = Write(t.Context(), dir, s.Options)
	mentions(t, err, "not empty")
	_, err = readManifest(dir)
	must(t, err)
}

// restoreOver restores a backup into the archive of the site that it was taken from.
func restoreOver(t *testing.T, s *site) {
	dir := s.backup()
	for range 4 { // The files in the backup are merged with others, and deleted.
		must(t, s.count())
		must(t, s.files.Pass(t.Context()))
		s.clock.Advance(time.Hour)
	}
	restored := restore(t, dir, Options{DatabaseURL: testserver.PostgresURL(t), ArchiveURL: s.ArchiveURL})
	mentions(t, s.files.Pass(t.Context()), "another database has claimed")
	must(t, restored.files.Pass(t.Context()))
	if n := restored.events(); n != 4 {
		t.Fatalf("got %d events", n)
	}
}

func TestRestoreClaimsTheArchive(t *testing.T) {
	t.Parallel()
	restoreOver(t, archived(t, emptyAt(t, testserver.SQLiteURL(t))))
}

func TestRestoreWithoutTheArchiveSaysSo(t *testing.T) {
	t.Parallel()
	s := archived(t, emptyAt(t, testserver.SQLiteURL(t)))
	s.NoArchive = true
	dir := s.backup()
	for url, missing := range map[string]bool{t.TempDir(): true, s.ArchiveURL: false} {
		restored, err := Restore(t.Context(), dir, Options{DatabaseURL: testserver.SQLiteURL(t), ArchiveURL: url})
		if must(t, err); restored.ArchiveMissing != missing {
			t.Errorf("with the archive at %s, got %+v", url, restored.ArchiveMissing)
		}
	}
	paths, err := sqldb.Column[string](t.Context(), s.db.Read, `SELECT path FROM tl_archive_files ORDER BY path`)
	must(t, err)
	must(t, os.Remove(filepath.Join(s.ArchiveURL, paths[1])))
	restored, err := Restore(t.Context(), dir, Options{DatabaseURL: testserver.SQLiteURL(t), ArchiveURL: s.ArchiveURL})
	if must(t, err); !slices.Equal(restored.MissingFiles, paths[1:2]) {
		t.Errorf("without %s, got %v", paths[1], restored.MissingFiles)
	}
}

// peakHeap returns the most that the live heap grew by while work ran.
func peakHeap(work func()) (peak int64) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	working, done := context.WithCancel(context.Background())
	var sampler errgroup.Group
	sampler.Go(func() error {
		for working.Err() == nil {
			peak = max(peak, live()-before)
		}
		return nil
	})
	defer func() { done(); _ = sampler.Wait() }()
	work()
	return
}

func TestMemoryIsLevel(t *testing.T) {
	testserver.Long(t)
	const rows, rowBytes = 1024, 128 << 10
	s := openSite(t, emptyAt(t, testserver.PostgresURL(t)))
	_, err := s.db.Write.Exec(`INSERT INTO tl_log SELECT 0, i, 0, 0, 0, repeat('x', $2)::bytea FROM generate_series(1, $1::int) i`, rows, rowBytes)
	must(t, err)
	target := emptyAt(t, testserver.PostgresURL(t))
	peak := peakHeap(func() { restore(t, s.backup(), target) })
	if t.Logf("the heap grew by %d MiB", peak>>20); peak > rows*rowBytes*3/4 {
		t.Fatalf("copying %d MiB took %d MiB", rows*rowBytes>>20, peak>>20)
	}
}
