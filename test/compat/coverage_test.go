package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/trendline/trendline/internal/backup"
	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// emptyTables has the tables without rows in the newest fixture, and why that is fine.
var emptyTables = map[string]string{
	"tl_backfills": "it has rows only during the migration from format 1, which migrate_test.go stops and resumes on that fixture",
	"tl_outdated":  "it has rows only until format 1's tweets are reindexed, which reindex_test.go stops and resumes on that fixture",
}

// changeKinds is how many kinds of change timeline/internal/changelog had when the newest fixture was written.
const changeKinds = 16

// leftBehind has the ends of queries, from FROM on, that must each find a row in the newest fixture.
var leftBehind = map[string]string{
	"events that no snapshot holds":  `tl_log_partitions WHERE checkpoint_pos < next_pos`,
	"a corrected hour":               `tl_buckets WHERE span = 60 AND NOT approximate`,
	"a scope's bucket":               `tl_buckets WHERE category LIKE '%?%'`,
	"a file of links":                `tl_archive_files WHERE path LIKE 'v1/category=tweet%3Alink/%'`,
	"a file of scopes":               `tl_archive_files WHERE path LIKE 'v2/%'`,
	"a celebrity":                    `tl_users WHERE pulled <> 0`,
	"a waiting message of each type": `(SELECT count(DISTINCT type) AS n FROM tl_webhook_messages) types WHERE n = 6`,
	"a pause on every webhook":       `(SELECT count(*) AS n FROM tl_webhooks WHERE paused_by = '' OR url NOT LIKE 'http://127.0.0.1:0/%') live WHERE n = 0`,
}

func newestFixture() string {
	for n := 1; ; n++ {
		if _, err := os.Stat(filepath.Join("testdata", fmt.Sprint("v", n+1))); err != nil {
			return filepath.Join("testdata", fmt.Sprint("v", n))
		}
	}
}

func TestNewestFixtureHoldsEveryKindOfData(t *testing.T) {
	for name := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(newestFixture(), name)
			db, err := sqldb.OpenUnmigrated(t.Context(), load(t, dir).Storage.Database(), false)
			testserver.Must(t, err)
			defer db.Close()
			has := func(from string) (found bool) {
				testserver.Must(t, db.Read.QueryRowContext(t.Context(), `SELECT EXISTS (SELECT 1 FROM `+from+`)`).Scan(&found))
				return found
			}

			tables, err := sqldb.Column[string](t.Context(), db.Read, db.Pick(
				`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`,
				`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`))
			testserver.Must(t, err)
			for _, table := range tables {
				switch why, filled := emptyTables[table], has(table); {
				case !filled && why == "":
					t.Errorf("%s is empty: give it rows, or say in emptyTables why it needs none", table)
				case filled && why != "":
					t.Errorf("%s has rows: take it out of emptyTables", table)
				}
			}
			for _, table := range manifestOf(t, dir).Tables {
				if !slices.Contains(tables, table.Name) || has(table.Name) != (table.Rows > 0) {
					t.Errorf("the database and its backup disagree about %s", table.Name)
				}
			}
			for what, from := range leftBehind {
				if !has(from) {
					t.Errorf("the fixture lacks %s", what)
				}
			}
			kinds := unreadKinds(t, db)
			for kind := range uint64(changeKinds) {
				if !kinds[kind] {
					t.Errorf("no change of kind %d waits for a consumer", kind)
				}
			}
		})
	}
}

func manifestOf(t *testing.T, dir string) (manifest backup.Manifest) {
	text, err := os.ReadFile(filepath.Join(dir, "backup", "backup.json"))
	testserver.Must(t, err)
	testserver.Must(t, json.Unmarshal(text, &manifest))
	testserver.Must(t, rig.Want(len(manifest.Tables) > 0, "the backup's manifest names no table"))
	return manifest
}

// unreadKinds returns the kinds of the changes that some consumer has yet to read. It reads the frame that all kinds share.
func unreadKinds(t *testing.T, db *sqldb.DB) map[uint64]bool {
	const hasExtra, required = 1 << 5, 1 << 6
	bodies, err := sqldb.Column[[]byte](t.Context(), db.Read, `SELECT body FROM tl_changes WHERE seq > (SELECT min(seq) FROM tl_consumers)`)
	testserver.Must(t, err)
	kinds := map[uint64]bool{}
	for _, body := range bodies {
		for r := (pack.Reader{Rest: body}); r.More(); {
			flags, _, _, _ := r.Uvarint(), r.Uvarint(), r.Uvarint(), r.Bytes()
			if flags&hasExtra != 0 {
				r.Bytes()
			}
			kinds[flags&^(hasExtra|required)] = true
		}
	}
	return kinds
}
