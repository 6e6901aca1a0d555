package compat

import (
	"bytes"
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
	"github.com/trendline/trendline/timeline"
)

// manyRows adds to a database of format 1 more rows than one step of its migration takes.
const manyRows = `
	WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000)
	INSERT INTO tl_tweets (id, seq, user_id, text, media, metadata, external_id, row_key, retweet_of)
	SELECT 1000000000000 + i, 0, 'prolific', 'old', '', '', 'old' || i, '', 0 FROM n;
	WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000)
	INSERT INTO tl_relations SELECT 'fan' || i, 1, 'prolific' FROM n`

func execSQL(t *testing.T, site *rig.Site, statements string) string {
	t.Helper()
	if site.Storage.DatabaseURL == "" {
		return string(run(t, testserver.Program(t, "sqlite3"), sqliteFile(site), statements))
	}
	return string(run(t, postgresTool(t, "psql"), "--no-psqlrc", "--tuples-only", "--no-align", "-c", statements, site.Storage.DatabaseURL))
}

// progressLog keeps a log, and calls written after each line.
type progressLog struct {
	bytes.Buffer
	written func()
}

func (l *progressLog) Write(line []byte) (int, error) {
	defer l.written()
	return l.Buffer.Write(line)
}

func TestMigrationFromFormat1ShowsProgressAndResumes(t *testing.T) {
	for name := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, rdb := load(t, filepath.Join("testdata", "v1", name)), testserver.StartRedis(t).Client()
			execSQL(t, site, manyRows)

			// Each start is stopped at its first report, which follows its first step.
			var reports []string
			for range 6 {
				ctx, stop := context.WithCancel(t.Context())
				log := &progressLog{written: stop}
				if _, err := timeline.Open(ctx, site.Storage.Database(), rdb, timeline.Options{Logger: slog.New(slog.NewTextHandler(log, nil))}); err == nil {
					t.Fatalf("a start was not stopped, after %q", reports)
				}
				reports = append(reports, log.String())
			}
			for i, want := range []string{"relations rows_done=5000 ", "relations rows_done=10000 ", "relations rows_done=120", "tweets rows_done=5000 ", "tweets rows_done=10000 ", "tweets rows_done=120"} {
				if !strings.Contains(reports[i], "table="+want) {
					t.Errorf("start %d reported %q, want %q", i, reports[i], want)
				}
			}

			service, err := timeline.Open(t.Context(), site.Storage.Database(), rdb, timeline.Options{})
			testserver.Must(t, err)
			defer service.Close()
			last, err := service.Get(t.Context(), "ext:old12000")
			testserver.Must(t, err)
			home, err := service.Home(t.Context(), "fan12000", timeline.Query{})
			if testserver.Must(t, err); len(home.Tweets) != 20 || home.Tweets[0].ID != last.ID {
				t.Fatalf("a migrated home is %v", home.Tweets)
			}
			testserver.Must(t, service.Close())
			if got := execSQL(t, site, `SELECT (SELECT count(*) FROM tl_user_tweets WHERE user_id = 'prolific'),
				(SELECT count(*) FROM tl_relations_by_target WHERE target_id = 'prolific'), (SELECT count(*) FROM tl_backfills)`); got != "12000|12000|0\n" {
				t.Fatalf("tweets, followers and steps left: %s", got)
			}
		})
	}
}
