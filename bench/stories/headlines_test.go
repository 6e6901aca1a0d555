package stories

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/internal/testserver"
)

// unmixedShare is how many of an entry's headlines must be of one published story.
const unmixedShare = 0.8

// headlines returns those of [start, end), by publisher, with the published story as each one's ID.
func headlines(b *testing.B, start, end time.Time) (found []testserver.Tweet) {
	for _, row := range testserver.Rows(b, "headlines.csv.gz") {
		at, err := time.Parse(time.RFC3339, row[0])
		if testserver.Must(b, err); !at.Before(start) && at.Before(end) {
			found = append(found, testserver.Tweet{Time: at, User: fmt.Sprintf("%x", row[1][:min(len(row[1]), 60)]+"."), Text: row[2], ID: row[3]})
		}
	}
	slices.SortStableFunc(found, func(a, b testserver.Tweet) int { return a.Time.Compare(b.Time) })
	return found
}

// mainStory returns the published story that most of an entry's headlines have, and their share. An
// entry's headlines are those with two of its terms, or with its only one.
func mainStory(terms []string, all []testserver.Tweet) (id string, share float64) {
	counts, total := map[string]float64{}, 0.0
	for _, h := range all {
		has := map[string]bool{}
		for _, key := range phrase.Parse(h.Text).Phrases() {
			if slices.Contains(terms, key) {
				has[key] = true
			}
		}
		if len(has) >= min(2, len(terms)) {
			if counts[h.ID], total = counts[h.ID]+1, total+1; counts[h.ID] > counts[id] {
				id = h.ID
			}
		}
	}
	return id, counts[id] / total
}

// distinctAndUnmixed counts the entries that are unmixed, and are not of the same published story as an earlier one.
func distinctAndUnmixed(entries [][]string, all []testserver.Tweet) (n float64) {
	seen := map[string]bool{}
	for _, terms := range entries {
		id, share := mainStory(terms, all)
		if share >= unmixedShare && !seen[id] {
			n++
		}
		seen[id] = true
	}
	return n
}

// BenchmarkHeadlines asks for the ten stories of each part of the headlines, on a server with no earlier history.
func BenchmarkHeadlines(b *testing.B) {
	start, cut, end := time.Time{}, time.Date(2014, 3, 11, 12, 0, 0, 0, time.UTC), time.Date(2014, 3, 13, 0, 0, 0, 0, time.UTC)
	for _, part := range []struct {
		name       string
		start, end time.Time
	}{{"the first night, on which it was tuned", start, cut}, {"the second night", cut, end}, {"both nights", start, end}} {
		all := headlines(b, part.start, part.end)
		s := newSite(b, all)
		s.playUntil(all[len(all)-1].Time)
		var stories, phrases [][]string
		for _, found := range s.stories("2d") {
			stories = append(stories, found.Terms)
			id, share := mainStory(found.Terms, all)
			fmt.Printf("# %s: %.0f%% of story %s\n", found.Title, 100*share, id)
		}
		for _, key := range s.rising("tweet:phrase", "2d", 10) {
			phrases = append(phrases, []string{key})
		}
		report.Row{Measure: "Of ten stories, different and unmixed (target 8): " + part.name, Baseline: "ungrouped phrases", Unit: "of 10",
			Ours: distinctAndUnmixed(stories, all), Theirs: distinctAndUnmixed(phrases, all)}.Print()
	}
}
