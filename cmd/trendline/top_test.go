package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

func TestTopTable(t *testing.T) {
	start := time.Date(2026, 3, 19, 17, 5, 0, 0, time.UTC)
	got := topTable(&trending.Result{
		Category: "video", By: trending.ByDecay, Start: start, End: start.Add(time.Hour), MaxUnlisted: new(int64(2210)), Stale: true,
		Items: []trending.Item{
			{Rank: 1, Item: "東京", ApproxCount: 482000, MaxCount: 482310, Score: 1234.5, Users: 391200},
			{Rank: 2, Item: "\x1b[2J\n", ApproxCount: 7, MaxCount: 7, Score: 0.25},
		},
	})
	want := `video by decay, 2026-03-19 17:05 to 2026-03-19 18:05 UTC
RANK  ITEM          SCORE    COUNT  AT MOST    USERS
   1  東京       1,234.50  482,000  482,310  391,200
   2  \x1b[2J\n      0.25        7        7        -
No other item has more than 2,210.
This list is old: the server cannot reach Redis.
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTopFlagsReachTheServer(t *testing.T) {
	s := startTarget(t, "")
	s.command(0, "a\nb\nb\n", "import", "events", "--type", "t", "--lines", "-")
	out, _ := s.command(0, "", "top", "-c", "t", "-k", "1", "--window", "30m", "--by", "decay", "--half-life", "5m", "--json")
	var got trending.Result
	if err := json.Unmarshal([]byte(out), &got); err != nil || got.Window != "30m" || got.By != trending.ByDecay || len(got.Items) != 1 || got.Items[0].Key != "b" {
		t.Errorf("got %s, %v", out, err)
	}
	for want, flags := range map[string][]string{
		"needs --exact": {"--start", "2020-01-01T00:00:00Z", "--end", "2020-01-02"},
		"half_life":     {"--half-life", "5m", "--watch"},
	} {
		if _, said := s.command(exitFailure, "", append([]string{"top"}, flags...)...); !strings.Contains(said, want) {
			t.Errorf("%q said %s", flags, said)
		}
	}
}

func TestTopWatches(t *testing.T) {
	s := startTarget(t, "")
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute) // ends a hang
	defer stop()
	screen, out := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer out.Close()
		status <- run(ctx, []string{"top", "-c", "t", "--watch", "--interval", "100ms", "--url", s.url}, &console{nil, out, t.Output()})
	}()
	lines := bufio.NewScanner(screen)
	shows := func(text string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Errorf("top never showed %q", text)
	}
	shows("Nothing to list")
	s.command(0, "newcomer\n", "import", "events", "--type", "t", "--lines", "-")
	shows("newcomer")
	stop()
	if _, _ = io.Copy(io.Discard, screen); <-status != 0 {
		t.Error("an interrupted watch must exit with 0")
	}
}

func TestTopShowsStories(t *testing.T) {
	s := startTarget(t, "")
	s.command(0, `user_id,text
ann,Nobody can believe that the Otters won
bo,Otters won at last
cy,Grandad cried when our Otters won
`, "import", "tweets", "-")
	testserver.Eventually(t, func() error {
		out, _ := s.command(0, "", "top", "--stories", "-k", "3", "--window", "2h")
		if !regexp.MustCompile(`^stories, .* UTC\n   1  Otters won  \(3 people, since \d\d:\d\d\)\n      otters won\n      @bo: Otters won at last\n$`).MatchString(out) {
			return errors.New(out)
		}
		return nil
	})
	if _, said := s.command(exitFailure, "", "top", "--stories", "--by", "rising"); !strings.Contains(said, "not with --category, --by") {
		t.Error(said)
	}
}
