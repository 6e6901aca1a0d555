package stories

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/testserver"
)

const firstPlaces = 5

// event is a labelled event, and what the lists have shown of it.
type event struct {
	name    string
	about   *regexp.Regexp
	heldOut bool
	// stories and tags have the places of the entries about it, at each check.
	stories, tags [][]int
	title         string
}

// check is a moment at which an event is looked for.
type check struct {
	*event
	at time.Time
}

// tenthAuthor returns when a tenth account wrote about an event, other than by a retweet.
func tenthAuthor(b *testing.B, tweets []testserver.Tweet, broke time.Time, about *regexp.Regexp) time.Time {
	authors := map[string]bool{}
	for _, t := range tweets {
		if !t.Time.Before(broke) && !strings.HasPrefix(t.Text, "RT @") && about.MatchString(t.Text) {
			if authors[t.User] = true; len(authors) == 10 {
				return t.Time
			}
		}
	}
	b.Fatalf("fewer than ten accounts match %s", about)
	return time.Time{}
}

// isAbout reports whether most of some texts are about the event.
func (e *event) isAbout(texts []string) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(texts), e.about.MatchString)) < len(texts)
}

// look notes where the event is among the hour's ten stories, by their sample tweets, and among its ten
// rising hashtags, by all their tweets.
func (e *event) look(s *site) {
	var stories, tags []int
	for i, found := range s.stories("1h") {
		var texts []string
		for _, t := range found.Tweets {
			texts = append(texts, t.Text)
		}
		if e.isAbout(texts) {
			if stories = append(stories, i+1); len(stories) == 1 {
				e.title = found.Title
			}
		}
	}
	byTag := map[string][]string{}
	for _, t := range s.since(s.clock.Now().Add(-time.Hour)) {
		for _, tag := range hashtag.Extract(t.Text) {
			byTag[tag.Key] = append(byTag[tag.Key], t.Text)
		}
	}
	for i, key := range s.rising("hashtag", "1h", 10) {
		if e.isAbout(byTag[key]) {
			tags = append(tags, i+1)
		}
	}
	e.stories, e.tags = append(e.stories, stories), append(e.tags, tags)
}

// score gives 1 for an event that some check had in the first five, and another 1 if no check listed it twice.
func score(checks [][]int) (found, foundOnce float64) {
	if !slices.ContainsFunc(checks, func(places []int) bool { return len(places) > 0 && places[0] <= firstPlaces }) {
		return 0, 0
	} else if slices.ContainsFunc(checks, func(places []int) bool { return len(places) > 1 }) {
		return 1, 0
	}
	return 1, 1
}

// BenchmarkNews replays the Congress tweets. It looks for each labelled event when its tenth author has
// written, and 5 and 10 minutes later.
func BenchmarkNews(b *testing.B) {
	tweets, cut := testserver.Tweets(b), time.Date(2020, 10, 5, 0, 0, 0, 0, time.UTC)
	var events []*event
	var checks []check
	for _, l := range labels {
		broke, err := time.Parse(time.RFC3339, l.broke)
		testserver.Must(b, err)
		e := &event{name: l.name, about: regexp.MustCompile(l.pattern), heldOut: broke.After(cut)}
		tenth := tenthAuthor(b, tweets, broke, e.about)
		events, checks = append(events, e), append(checks, check{e, tenth}, check{e, tenth.Add(5 * time.Minute)}, check{e, tenth.Add(10 * time.Minute)})
	}
	slices.SortFunc(checks, func(a, b check) int { return a.at.Compare(b.at) })
	s := newSite(b, tweets)
	for _, c := range checks {
		s.playUntil(c.at)
		c.look(s)
	}
	for i, part := range []string{"1 to 4 October, on which it was tuned", "5 to 8 October"} {
		found := report.Row{Measure: "Model-labelled news in the first five within 10 minutes, " + part, Baseline: "rising hashtags"}
		once, n := report.Row{Measure: "The same, and listed once", Baseline: found.Baseline}, 0
		for _, e := range slices.DeleteFunc(slices.Clone(events), func(e *event) bool { return e.heldOut != (i == 1) }) {
			fmt.Printf("# %s: stories %v %q, hashtags %v\n", e.name, e.stories, e.title, e.tags)
			ours, oursOnce := score(e.stories)
			theirs, theirsOnce := score(e.tags)
			found.Ours, found.Theirs, once.Ours, once.Theirs, n = found.Ours+ours, found.Theirs+theirs, once.Ours+oursOnce, once.Theirs+theirsOnce, n+1
		}
		for _, row := range []report.Row{found, once} {
			row.Unit = fmt.Sprint("of ", n)
			row.Print()
		}
	}
}
