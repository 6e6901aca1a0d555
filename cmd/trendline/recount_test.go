//go:build cgo && !noduckdb

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// archived is a server, and the flags by which recount finds its data.
type archived struct {
	*server.Server
	t       *testing.T
	clock   *testserver.Clock
	storage []string
}

func startArchived(t *testing.T, databaseURL, archiveURL string) archived {
	a := archived{t: t, clock: testserver.NewClock(time.Date(2026, 3, 19, 18, 0, 0, 0, time.UTC))}
	a.Server = servertest.Start(t, func(s *config.Settings) {
		s.DatabaseURL, s.ArchiveURL = databaseURL, archiveURL
		a.storage = []string{"--data-dir", s.DataDir, "--database-url=" + databaseURL, "--archive-url=" + archiveURL}
	}, a.clock)
	return a
}

// archiveAll empties the log into the archive.
func (a archived) archiveAll() {
	a.t.Helper()
	testserver.Must(a.t, a.Sync(a.t.Context())) // A record that came after the clock had moved would never be old enough.
	a.clock.Advance(3 * time.Minute)
	testserver.Eventually(a.t, func() error {
		if err := a.Sync(a.t.Context()); err != nil {
			return err
		}
		if err := a.Archive.Pass(a.t.Context()); err != nil {
			a.t.Fatal(err)
		}
		stats, err := a.Archive.Stats(a.t.Context())
		if stats.LogRecords > 0 {
			return fmt.Errorf("%d records are left in the log", stats.LogRecords)
		}
		return err
	})
}

// trendline runs a command that must end with status, and returns what it printed.
func (a archived) trendline(status int, args ...string) string {
	a.t.Helper()
	var out strings.Builder
	if got := run(a.t.Context(), args, &console{nil, &out, &out}); got != status {
		a.t.Fatalf("trendline %q: exit status %d, want %d\n%s", args, got, status, out.String())
	}
	return out.String()
}

func (a archived) recount(status int, args ...string) string {
	a.t.Helper()
	return a.trendline(status, append(append([]string{"recount"}, a.storage...), args...)...)
}

// wantCounts checks an exact list in JSON.
func wantCounts(t *testing.T, text, want string) {
	t.Helper()
	var result trending.Result
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatal(err, text)
	}
	var got []string
	for _, item := range result.Items {
		got = append(got, fmt.Sprint(item.Key, " ", item.ApproxCount))
	}
	if strings.Join(got, ", ") != want || !result.Exact {
		t.Errorf("got %s, want %s", text, want)
	}
}

// The counts of a separate, plain counter.
const (
	eightDays = "covid19 781, vpdebate 485, heroesact 327, vote 168, nhpolitics 160"
	debate    = "vpdebate 403, debates2020 46, vpdebate2020 30, bidenharris2020 28, maga 21"
)

var (
	eightDaysFlags = []string{"--start", "2020-09-30", "--end", "2020-10-10", "-k", "5", "--json"}
	debateFlags    = []string{"--start", "2020-10-08T01:00:00Z", "--end", "2020-10-08T03:00:00Z", "-k", "5", "--json"}
)

// importCongress imports eight days of real tweets at their own dates, and
// leaves the last file's hashtags in the log.
func (a archived) importCongress() {
	files, _ := filepath.Glob(filepath.Join(testserver.Shared(a.t, "tweets"), "*.json.gz"))
	command := []string{"import", "tweets", "--url", a.URL, "--map", "user_id=screen_name"}
	a.trendline(0, append(command, files[:len(files)-1]...)...)
	a.archiveAll()
	a.trendline(0, append(command, files[len(files)-1])...)
}

func TestRecountRealTweets(t *testing.T) {
	testserver.Long(t)
	a := startArchived(t, testserver.PostgresURL(t), "file://"+t.TempDir())
	a.importCongress()
	wantCounts(t, a.recount(0, eightDaysFlags...), eightDays)
	wantCounts(t, a.recount(0, debateFlags...), debate)

	reply, err := http.Get(a.URL + "/v1/topk?exact=true&k=5&start=2020-09-30T00:00:00Z&end=2020-10-10T00:00:00Z")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	wantCounts(t, string(text), eightDays)
}

func TestRecountOutput(t *testing.T) {
	a := startArchived(t, "", "")
	day := []string{"-c", "video", "--start", "2026-03-01", "--end", "2026-03-02"}
	for item, n := range map[string]int64{"\x1b[2J": 1200, "b": 2, "blocked": 9} {
		if err := a.Engine.Add(t.Context(), trending.Event{Category: "video", Item: item, Count: n, Time: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}); err != nil {
			t.Fatal(err)
		}
	}
	if err := a.Engine.Block(t.Context(), "video", "blocked"); err != nil {
		t.Fatal(err)
	}
	a.archiveAll()
	if got := strings.Fields(a.recount(0, day...)); !strings.HasSuffix(strings.Join(got, " "), `1 \x1b[2J 1,200 2 b 2`) {
		t.Errorf("the table is %q", got)
	}

	output := filepath.Join(t.TempDir(), "top.json")
	toFile := append(day, "--json", "-o", output)
	a.recount(0, toFile...)
	file := strings.TrimSpace(a.recount(0, append(day, "--list-files")...))
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	for _, flags := range [][]string{toFile, append(slices.Clone(day), "--list-files")} {
		if said := a.recount(exitFailure, flags...); !strings.Contains(said, filepath.Base(file)) {
			t.Errorf("the missing file is not named in %q", said)
		}
	}
	text, _ := os.ReadFile(output)
	wantCounts(t, string(text), "\x1b[2J 1200, b 2")
	if left, _ := os.ReadDir(filepath.Dir(output)); len(left) != 1 {
		t.Errorf("beside the output lie %v", left)
	}
}

func TestRecountRefuses(t *testing.T) {
	a, absent := startArchived(t, "", ""), filepath.Join(t.TempDir(), "absent")
	for _, c := range []struct {
		status int
		args   []string
		want   string
	}{
		{exitFailure, []string{"--data-dir", absent}, "no database"},
		{exitFailure, []string{"-o", filepath.Join(absent, "top")}, "--output"},
		{exitFailure, []string{"-o", t.TempDir()}, "not a plain file"},
		{exitFailure, []string{"--end", "2026-03-01"}, "start"},
		{exitUsage, []string{"--start", "03/04/2026"}, "RFC 3339"},
		{exitUsage, []string{"--master", "local"}, "--engine spark"},
		{exitUsage, []string{"--memory-mb", "0"}, "above 0"},
	} {
		if said := a.recount(c.status, c.args...); !strings.Contains(said, c.want) {
			t.Errorf("%q said %s", c.args, said)
		}
	}
	if _, err := os.Stat(absent); err == nil {
		t.Error("a mistyped folder was created")
	}
}
