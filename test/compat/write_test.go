package compat

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
	"github.com/trendline/trendline/timeline"
)

var write = flag.String("write", "", "write fixtures to this new folder under testdata")

// writeFixtures has the product write a fixture for each store. If any step fails, it leaves no folder behind.
func writeFixtures(t *testing.T, dir string) {
	if !exact.Available {
		t.Fatal("fixtures are written by a build with DuckDB")
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatalf("fixtures go into a new folder, since a released one is never written again: %v", err)
	}
	for name, store := range stores {
		t.Run("write/"+name, func(t *testing.T) {
			redis := testserver.StartRedis(t)
			site := rig.NewSite(t, store.create(t), redis.URL())
			site.Now = startingAt(fixtureTime)
			writeWithWorker(t, site)
			writeWithLibrary(t, site, redis)
			takeArchiveLease(t, site)
			redis.Kill()
			i := startLocal(t, site, "api")
			succeed(t, i, unread...)
			testserver.Must(t, i.Close(t.Context()))
			save(t, site, filepath.Join(dir, name))
			writeRecord(t, filepath.Join(dir, name))
		})
	}
	if t.Failed() {
		testserver.Must(t, os.RemoveAll(dir))
		t.FailNow()
	}
}

// succeed sends requests, and returns them with their replies.
func succeed(t *testing.T, i instance, requests ...exchange) (done []exchange) {
	t.Helper()
	for _, e := range requests {
		e = e.send(i)
		testserver.Must(t, rig.Want(e.Status/100 == 2, "%s %s: %d %v", e.Method, e.Path, e.Status, e.Reply))
		done = append(done, e)
	}
	return done
}

// writeWithWorker makes the writes that a worker finishes, and archives the earlier ones.
func writeWithWorker(t *testing.T, site *rig.Site) {
	i := startLocal(t, site, "all")
	succeed(t, i, archived...)
	settle(t, i)
	site.Archive()
	testserver.Must(t, i.Exact.Correct(t.Context(), i.Pipeline))
	succeed(t, i, logged...)
	settle(t, i)
	testserver.Eventually(t, func() error {
		return rig.Want(execSQL(t, site, `SELECT count(*) FROM tl_webhook_bursts`) != "0\n", "no burst has been announced")
	})
	testserver.Must(t, i.Close(t.Context()))
}

// writeWithLibrary leaves what a server finishes before it answers: an erasure and a notification
// that the webhooks' outbox has yet to read, and the job of taking an account out of the trends.
func writeWithLibrary(t *testing.T, site *rig.Site, redis *testserver.Redis) {
	ctx := t.Context()
	service, err := timeline.Open(ctx, site.Storage.Database(), redis.Client(), timeline.Options{
		NoWorker: true, CelebrityThreshold: celebrityThreshold, Now: site.Now, Logger: slog.New(slog.DiscardHandler),
		Hook: func(_ context.Context, _ *sql.Tx, counts []timeline.Count) error {
			return rig.Want(len(counts) == 0, "the trends are out of reach")
		},
	})
	testserver.Must(t, err)
	testserver.Must(t, errors.Join(service.Follow(ctx, "jo", "fay"), service.Like(ctx, "hal", "ext:famous", ""), service.Erase(ctx, "hal")))
	if _, err := service.SetProfile(ctx, "ivy", timeline.ProfileChange{Protected: new(true)}); err == nil {
		t.Error("the hook did not hold up the job")
	}
	testserver.Must(t, service.Close())
}

// takeArchiveLease takes the lease of the archive's job, for which a worker would first wait out an interval.
func takeArchiveLease(t *testing.T, site *rig.Site) {
	db, err := sqldb.Open(t.Context(), site.Storage.Database())
	testserver.Must(t, err)
	defer db.Close()
	a, err := archive.Open(db, archive.Options{URL: site.Storage.Archive(), Interval: time.Millisecond, Now: site.Now, TempDir: t.TempDir()})
	testserver.Must(t, err)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	a.Repeat(ctx, "archive", func(context.Context) error {
		stop()
		return nil
	})
}

// dumpNoise is what pg_dump says about the machine and the run.
var dumpNoise = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET transaction_timeout.*)?\n`)

// save copies a stopped site into a fixture's folder.
func save(t *testing.T, site *rig.Site, dir string) {
	// Snapshots and the partitions' leases expire by the database's own clock, which a test cannot set.
	execSQL(t, site, fmt.Sprintf(`UPDATE tl_buckets SET expires_at = %d; UPDATE tl_log_partitions SET lease_until = 0`, int64(math.MaxInt64/2)))

	testserver.Must(t, os.CopyFS(filepath.Join(dir, "archive"), os.DirFS(archiveDir(site))))
	if site.Storage.DatabaseURL == "" {
		stores["sqlite"].dump(t, site, filepath.Join(dir, "trendline.db"))
		// Most tables and indexes fill less than a page, so small pages halve the file.
		run(t, testserver.Program(t, "sqlite3"), filepath.Join(dir, "trendline.db"), `PRAGMA page_size = 1024; VACUUM`)
	} else {
		dump := run(t, postgresTool(t, "pg_dump"), "--no-owner", "--no-privileges", site.Storage.DatabaseURL)
		testserver.Must(t, os.WriteFile(filepath.Join(dir, "dump.sql"), dumpNoise.ReplaceAll(dump, nil), 0o644))
	}
	backup := filepath.Join(t.TempDir(), "backup") // Only its owner may read this one.
	command(t, site, "backup", backup)
	testserver.Must(t, os.CopyFS(filepath.Join(dir, "backup"), os.DirFS(backup)))
}
