package backup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

// leftOut has the tables that a backup does not copy, and why.
var leftOut = map[string]string{
	"tl_schema":        "a restore migrates",
	"tl_archive_turns": "these are leases",
	"tl_claims":        "a restored database must not pass for the original",
	serialTable:        "the manifest holds its value",
}

func TestEveryTableIsCovered(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		db := openSite(t, emptyAt(t, url)).db
		names, err := sqldb.Column[string](t.Context(), db.Read, db.Pick(
			`SELECT relname::text FROM pg_class WHERE relkind IN ('r', 'p', 'S') AND relname LIKE 'tl\_%' AND relname NOT LIKE 'tl\_schema\_%'`,
			`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`))
		must(t, err)
		for _, name := range names {
			if !slices.Contains(backedUpTables, name) && leftOut[name] == "" {
				t.Errorf("backups lack %s: add it to copied, in tables.go", name)
			}
		}
		if len(names) < len(backedUpTables) {
			t.Errorf("the database has only %v", names)
		}
		_, err = Restore(t.Context(), openSite(t, emptyAt(t, url)).backup(), emptyAt(t, url))
		if err != nil {
			t.Errorf("a migrated database counts as used; does a migration give rows to a table that seeded lacks? %v", err)
		}
	})
}

// fill gives a table on SQLite rows of awkward values, enough for several INSERTs if it is wide.
func (s *site) fill(name string) {
	types, err := sqldb.Column[string](s.t.Context(), s.db.Read, `SELECT type FROM pragma_table_info($1)`, name)
	must(s.t, err)
	n := 500
	if name == "tl_log_state" || name == "tl_archive" {
		n = 1
	}
	values := make([]string, len(types))
	for i, kind := range types {
		values[i] = map[string]string{
			"INTEGER": fmt.Sprint("i + ", i), "BIGINT": fmt.Sprint("4611686018427387904 - i - ", i), "BOOLEAN": "i % 2",
			"TEXT": fmt.Sprintf(`i || ' é''"\%d' || char(10, 128512)`, i), "BLOB": `unhex(iif(i = 2, '', '00ff' || hex(i)))`,
		}[kind]
	}
	_, err = s.db.Write.Exec(fmt.Sprintf(`DELETE FROM %s; WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO %[1]s SELECT %[3]s FROM n`, name, n, strings.Join(values, ", ")))
	if err != nil {
		s.t.Fatalf("fill %s: %v", name, err)
	}
}

func TestEveryValueMovesBetweenTheStores(t *testing.T) {
	t.Parallel()
	opts := func(url string) Options { return Options{DatabaseURL: url, ArchiveURL: t.TempDir(), NoArchive: true} }
	first := openSite(t, opts(testserver.SQLiteURL(t)))
	for _, name := range backedUpTables {
		first.fill(name)
	}
	_, err := first.db.Write.Exec(`UPDATE tl_serial SET last = 41; UPDATE tl_log_partitions SET owner = '', lease_until = 0;
		UPDATE tl_webhooks SET sender_until = 0, scanner_until = 0`)
	must(t, err)
	second := restore(t, first.backup(), opts(testserver.PostgresURL(t)))
	third := restore(t, second.backup(), opts(testserver.SQLiteURL(t)))

	for _, name := range backedUpTables {
		query := `SELECT * FROM ` + name
		if name == "tl_changes" {
			query = `SELECT seq, stamp, epoch - (SELECT min(epoch) FROM tl_changes) AS epoch, clock, lag, at, body FROM tl_changes`
		}
		want := first.rows(query)
		for _, s := range []*site{second, third} {
			if got := s.rows(query); !slices.Equal(want, got) {
				t.Errorf("%s differs (-SQLite +%s):\n%.600s", name, s.DatabaseURL, cmp.Diff(want, got))
			}
		}
	}
	const epoch = `SELECT min(epoch) AS epoch FROM tl_changes`
	if slices.Equal(first.rows(epoch), second.rows(epoch)) {
		t.Error("the restore kept the epoch")
	}
	want := first.rows(`SELECT 42 AS n`)
	if a, b := second.rows(`SELECT nextval('tl_serial') AS n`), third.rows(`SELECT last + 1 AS n FROM tl_serial`); !slices.Equal(want, a) || !slices.Equal(want, b) {
		t.Errorf("the next serial numbers are %v and %v", a, b)
	}
}
