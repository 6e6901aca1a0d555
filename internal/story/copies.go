package story

import (
	"slices"

	"github.com/trendline/trendline/internal/phrase"
)

// A tweet is compared with the earlier ones by its pairs of neighbouring words.
const (
	// A tweet is a near-copy if one earlier tweet has copiedShare of its pairs, and it has fewer than ownPairs besides.
	copiedShare = 0.6
	ownPairs    = 6
	// passagePairs is how many shared pairs show that a longer tweet has pasted a passage, as a quote may.
	passagePairs = 10
	// pastedShare is how much of a person an author counts for, in a term from a pasted passage. A
	// story of pasted text then takes seven people, and not three.
	pastedShare = 1.0 / 3
)

// comparedTweets bounds the earlier tweets that are remembered for one pair of words. A pair that more
// tweets have is simply common, and no sign of copying.
const comparedTweets = 8

// withoutCopies leaves out the near-copies of earlier tweets, and marks the terms of pasted passages.
func withoutCopies(docs []*doc) (kept []*doc) {
	earlier := map[string][]*doc{}
	shared := map[*doc]float64{}
	for _, d := range docs {
		var source *doc
		pairs := pairsOf(d.text)
		clear(shared)
		for _, pair := range pairs {
			for _, other := range earlier[pair] {
				if shared[other]++; shared[other] > shared[source] {
					source = other
				}
			}
		}
		if most, all := shared[source], float64(len(pairs)); most >= copiedShare*all && all-most < ownPairs {
			continue
		} else if most >= passagePairs {
			for i, f := range d.features {
				if source.has(f.term) {
					d.features[i].own = pastedShare
				}
			}
		}
		for _, pair := range pairs {
			if len(earlier[pair]) < comparedTweets {
				earlier[pair] = append(earlier[pair], d)
			}
		}
		kept = append(kept, d)
	}
	return kept
}

// pairsOf returns a text's different pairs of words. A text of under two words is its own pair.
func pairsOf(text *phrase.Text) []string {
	switch len(text.Words) {
	case 0:
		return []string{""}
	case 1:
		return []string{text.Key(phrase.Range{To: 1})}
	}
	pairs := make([]string, len(text.Words)-1)
	for i := range pairs {
		pairs[i] = text.Key(phrase.Range{From: i, To: i + 2})
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}
