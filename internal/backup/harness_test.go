package backup

import (
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

var must = testserver.Must

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got %v", word, err)
		}
	}
}

// site is a database and an archive.
type site struct {
	Options
	t     *testing.T
	db    *sqldb.DB
	files *archive.Archive
	clock *testserver.Clock
}

func emptyAt(t *testing.T, databaseURL string) Options {
	return Options{DatabaseURL: databaseURL, ArchiveURL: filepath.Join(t.TempDir(), "archive")}
}

func openSite(t *testing.T, opts Options) *site {
	t.Helper()
	s := &site{Options: opts, t: t, clock: testserver.NewClock(time.Date(2026, 3, 19, 18, 0, 0, 0, time.UTC))}
	var err error
	s.db, err = sqldb.Open(t.Context(), opts.DatabaseURL)
	must(t, err)
	t.Cleanup(func() { _ = s.db.Close() })
	s.files, err = archive.Open(s.db, archive.Options{URL: opts.ArchiveURL, MinAge: -1, Now: s.clock.Now})
	must(t, err)
	return s
}

// count appends a record with one event, so a whole log has as many events as positions.
func (s *site) count() error {
	return s.db.Tx(s.t.Context(), func(tx *sql.Tx) error {
		var end int64
		err := tx.QueryRow(`INSERT INTO tl_log_partitions AS p (part, checkpoint_pos, next_pos) VALUES (0, 1, 1)
			ON CONFLICT (part) DO UPDATE SET checkpoint_pos = p.next_pos + 1, next_pos = p.next_pos + 1 RETURNING next_pos`).Scan(&end)
		if err == nil {
			minute := end % 3 * 60
			_, err = tx.Exec(`INSERT INTO tl_log VALUES (0, $1, 0, $2, $2, $3)`, end-1, minute,
				record.Seal(record.Encode(record.Count{Series: "video", Minute: minute, Item: []byte("x"), N: 1})))
		}
		return err
	})
}

// archived returns a site with three files, and a record in its log.
func archived(t *testing.T, opts Options) *site {
	s := openSite(t, opts)
	for range 3 {
		must(t, s.count())
	}
	must(t, s.files.Pass(t.Context()))
	must(t, s.count())
	return s
}

// events returns how many events there are, and fails unless each position has one.
func (s *site) events() (n int64) {
	s.t.Helper()
	ends, err := s.files.Scan(s.t.Context(), "video", 0, 180, func(c *record.Count) error { n += c.N; return nil })
	if must(s.t, err); n != ends[0] {
		s.t.Fatalf("%d records hold %d events", ends[0], n)
	}
	return n
}

func (s *site) backup() string {
	s.t.Helper()
	dir := filepath.Join(s.t.TempDir(), "backup")
	_, err := Write(s.t.Context(), dir, s.Options)
	must(s.t, err)
	return dir
}

func restore(t *testing.T, dir string, opts Options) *site {
	t.Helper()
	_, err := Restore(t.Context(), dir, opts)
	must(t, err)
	return openSite(t, opts)
}

// rows returns a query's rows as sorted text, the same on both databases.
func (s *site) rows(query string) (lines []string) {
	s.t.Helper()
	must(s.t, sqldb.Each(s.t.Context(), s.db.Read, func(rows *sql.Rows) error {
		names, _ := rows.Columns()
		names = slices.Clone(names) // The driver gives the same slice for every row.
		values := make([]any, len(names))
		for i := range values {
			values[i] = new(any)
		}
		err := rows.Scan(values...)
		for i, name := range names {
			value := *values[i].(*any)
			if flag, ok := value.(bool); ok {
				value = map[bool]int64{true: 1}[flag]
			}
			names[i] = fmt.Sprintf("%s=%T(%#[2]x)", name, value)
		}
		slices.Sort(names)
		lines = append(lines, strings.Join(names, " "))
		return err
	}, query))
	slices.Sort(lines)
	return lines
}

// eachPath calls fn for a folder and all that is in it.
func eachPath(t *testing.T, dir string, fn func(path string, info fs.FileInfo)) {
	t.Helper()
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fn(path, info)
		}
		return err
	}))
}
