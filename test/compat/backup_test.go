package compat

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// store holds the commands that the first release's manual gives for one database.
type store struct {
	create  func(t *testing.T) (databaseURL string)
	dump    func(t *testing.T, site *rig.Site, file string)
	restore func(t *testing.T, site *rig.Site, file string)
}

// newEpoch voids the cached timelines and the poll ids from before a restore.
const newEpoch = `UPDATE tl_changes SET epoch = epoch + 2`

var stores = map[string]store{
	"sqlite": {
		create: func(*testing.T) string { return "" },
		dump: func(t *testing.T, site *rig.Site, file string) {
			run(t, testserver.Program(t, "sqlite3"), "-cmd", ".timeout 10000", sqliteFile(site), "VACUUM INTO '"+file+"'")
		},
		restore: func(t *testing.T, site *rig.Site, file string) {
			run(t, "cp", file, sqliteFile(site))
			run(t, testserver.Program(t, "sqlite3"), sqliteFile(site), newEpoch)
		},
	},
	"postgres": {
		create: func(t *testing.T) string { return testserver.PostgresURL(t) },
		dump: func(t *testing.T, site *rig.Site, file string) {
			run(t, postgresTool(t, "pg_dump"), "--format=custom", "--file="+file, site.Storage.DatabaseURL)
		},
		restore: func(t *testing.T, site *rig.Site, file string) {
			run(t, postgresTool(t, "pg_restore"), "--single-transaction", "--no-owner", "--dbname="+site.Storage.DatabaseURL, file)
			run(t, postgresTool(t, "psql"), "--no-psqlrc", "-c", newEpoch, site.Storage.DatabaseURL)
		},
	},
}

func sqliteFile(site *rig.Site) string { return strings.TrimPrefix(site.Storage.Database(), "sqlite:") }

func archiveDir(site *rig.Site) string { return strings.TrimPrefix(site.Storage.Archive(), "file://") }

func TestBackupAndRestore(t *testing.T) {
	testserver.Long(t)
	for name, store := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis, backup := testserver.StartRedis(t), t.TempDir()
			site := rig.NewSite(t, store.create(t), redis.URL())
			instance := site.Start()
			traffic := site.NewTraffic()
			traffic.Run(60)
			site.Archive()
			traffic.Run(40) // These stay in the log.

			// The database first and the archive second, while the instance moves on.
			rewind := traffic.Checkpoint()
			store.dump(t, site, filepath.Join(backup, "database"))
			traffic.Run(60)
			site.Archive()
			run(t, "cp", "-R", archiveDir(site), filepath.Join(backup, "archive"))
			traffic.Verify(time.Now())

			restore := func(into string, prepare func()) {
				t.Log("into " + into)
				instance.Stop(syscall.SIGTERM)
				testserver.Must(t, os.RemoveAll(archiveDir(site)))
				site.Storage = rig.NewSite(t, store.create(t), "").Storage
				store.restore(t, site, filepath.Join(backup, "database"))
				testserver.Must(t, os.CopyFS(archiveDir(site), os.DirFS(filepath.Join(backup, "archive"))))
				rewind()
				prepare()
				instance = site.Start()
			}
			carryOn := func() {
				traffic.Run(60)
				site.Archive()
				traffic.Verify(time.Now())
			}
			holdsNewer := func() {
				testserver.Must(t, rig.Want(redis.Client().DBSize(t.Context()).Val() > 20, "Redis holds next to nothing"))
			}

			restore("a Redis that holds newer data", holdsNewer)
			traffic.Verify(time.Now())
			carryOn()

			restore("a Redis that holds newer data, with writes from the first moment", holdsNewer)
			carryOn()

			restore("an empty Redis", func() { testserver.Must(t, redis.Client().FlushAll(t.Context()).Err()) })
			traffic.Verify(time.Now())
			carryOn()
		})
	}
}
