package tally

import (
	"iter"
	"strings"

	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/write"
)

// yieldItems yields a count of n for each different link or phrase of some tallies. A tweet has
// up to some hundreds of phrases, so they are made one by one and never held together.
func (b *batch) yieldItems(tallies []store.Tally, n int64, yield func(write.Count) bool) bool {
	seen := map[string]bool{}
	for _, t := range tallies {
		c := write.Count{Category: categories[t.Kind], Time: snowflake.Time(t.ID), N: n, Scopes: t.Scopes}
		if tweet := b.tweets[t.ID]; tweet != nil { // An erased tweet is gone, but a retraction needs no user.
			c.UserID = tweet.User
		}
		clear(seen)
		for c.Item = range itemsOf(t) {
			if !seen[c.Item] && !yield(c) {
				return false
			}
			seen[c.Item] = true
		}
	}
	return true
}

func itemsOf(t store.Tally) iter.Seq[string] {
	if t.Kind == store.LinkTally {
		return strings.FieldsSeq(t.Source)
	}
	return func(yield func(string) bool) {
		if t.Kind == store.PhraseTally {
			for _, key := range phrase.Parse(t.Source).Phrases() {
				if !yield(key) {
					return
				}
			}
		}
	}
}

func yieldAll(counts []write.Count, yield func(write.Count) bool) bool {
	for _, c := range counts {
		if !yield(c) {
			return false
		}
	}
	return true
}
