package compat

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

var otherStore = map[string]string{"sqlite": "postgres", "postgres": "sqlite"}

// command runs trendline backup or restore on a site's storage.
func command(t *testing.T, site *rig.Site, args ...string) {
	t.Helper()
	if out := site.Command(args...); !strings.Contains(out, " archive files ") {
		t.Fatalf("trendline %s: %s", args[0], out)
	}
}

func TestBackupCommandRestoresIntoTheOtherStore(t *testing.T) {
	testserver.Long(t)
	for name, store := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			backup := filepath.Join(t.TempDir(), "backup")
			site := rig.NewSite(t, store.create(t), testserver.StartRedis(t).URL())
			instance := site.Start()
			traffic := site.NewTraffic()
			traffic.Run(60)
			site.Archive()
			traffic.Run(40) // These stay in the log.
			rewind := traffic.Checkpoint()
			command(t, site, "backup", backup)
			traffic.Run(40)
			traffic.Verify(time.Now()) // Redis holds all that is about to be lost.
			instance.Stop(syscall.SIGTERM)

			site.Storage = rig.NewSite(t, stores[otherStore[name]].create(t), "").Storage
			command(t, site, "restore", backup)
			rewind()
			site.Start()
			traffic.Verify(time.Now())
			traffic.Run(40)
			site.Archive()
			traffic.Verify(time.Now())
		})
	}
}

// The backup is of the fixture as its release left it, as one before an upgrade is.
func TestBackupOfAFixtureGivesItsReplies(t *testing.T) {
	testserver.Long(t)
	eachFixture(t, "replies.json", func(t *testing.T, dir string, want record) {
		site, backup := load(t, dir), filepath.Join(t.TempDir(), "backup")
		const version = `SELECT max(version_id) FROM tl_schema`
		before := execSQL(t, site, version)
		if command(t, site, "backup", backup); execSQL(t, site, version) != before {
			t.Fatal("the backup migrated the database")
		}
		wantRestored(t, backup, dir, want)
	})
}

// This backup was made by the fixture's own release.
func TestAFixturesOwnBackupGivesItsReplies(t *testing.T) {
	testserver.Long(t)
	eachFixture(t, "backup", func(t *testing.T, dir string, want record) {
		wantRestored(t, filepath.Join(dir, "backup"), dir, want)
	})
}

// wantRestored restores a backup of a fixture into the other store, and checks it against the fixture's record.
func wantRestored(t *testing.T, backup, dir string, want record) {
	site := otherSite(t, dir)
	command(t, site, "restore", backup)
	i := want.start(t, site)
	replay(t, i, want.Reads)
	replay(t, i, want.Retries)
	replay(t, i, want.Reads)
	wantExports(t, i, dir)
	wantMessages(t, i, want.Messages)
}
