package story

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/trendline/trendline/timeline"
)

const (
	maxTerms = 10
	// maxSamples is how many tweets a story lists. It is more than are shown, since a viewer may not be
	// allowed to see them all.
	maxSamples = 8
)

// A term belongs to a story if the story has more than ownShare of the term's tweets.
const ownShare = 0.5

// Story is some rising terms about one event.
type Story struct {
	Title string
	// Terms are phrases, hashtags with their #, and links, the most telling first.
	Terms []string
	// Users estimates the people who have written about it in their own words.
	Users int64
	Score float64
	// StartedAt is the time of its first sampled tweet.
	StartedAt time.Time
	// Tweets are its most typical ones, each by another author.
	Tweets []timeline.ID
}

// storyTerm is a rising term that belongs to one story.
type storyTerm struct {
	*term
	docs []*doc // the story's tweets that have the term
	// rise is how far above its usual level the story takes it, in standard deviations.
	rise float64
}

// find returns the stories of a window, the highest score first.
func find(in input) (stories []Story) {
	c := newCorpus(in)
	words := countWords(c.docs)
	for _, k := range c.clusters() {
		if s, ok := c.storyOf(k, words); ok {
			stories = append(stories, s)
		}
	}
	slices.SortStableFunc(stories, func(a, b Story) int { return cmp.Compare(b.Score, a.Score) })
	return stories
}

// storyOf makes a story of a cluster. It reports false if no terms belong to the cluster, or if they have
// risen too little.
func (c *corpus) storyOf(k *cluster, words wordCounts) (s Story, ok bool) {
	w := &wording{c, words, countWords(k.docs), len(k.docs)}
	terms := distinct(slices.DeleteFunc(c.ownTerms(k), func(t storyTerm) bool { return t.words > 0 && !w.standsAlone(t) }))
	if len(terms) == 0 {
		return s, false
	}
	s = Story{Title: strings.Clone(w.title(terms)), Users: k.users(terms), StartedAt: k.docs[0].CreatedAt, Tweets: k.samples()}
	for _, t := range terms {
		if s.Terms = append(s.Terms, strings.Clone(t.key)); !t.short { // A few tweets in a second language make its short words rise.
			s.Score += t.rise * t.rise
		}
	}
	for _, d := range k.docs {
		if d.CreatedAt.Before(s.StartedAt) {
			s.StartedAt = d.CreatedAt
		}
	}
	// This is the score of one wholly new term that the fewest allowed people have used. A lone word is
	// more often chance than news, so it needs twice the people, which is four times the score.
	least := float64(c.minUsers * c.minUsers)
	if len(terms) == 1 && terms[0].words == 1 {
		least *= 4
	}
	return s, s.Score >= least
}

// users estimates a story's writers. The sample may be only a part of the window, and a term's count of
// people tells by how much to scale it. A hashtag is the last choice for that, because events that are not
// tweets count in it too.
func (k *cluster) users(terms []storyTerm) int64 {
	t := terms[max(0, slices.IndexFunc(terms, func(t storyTerm) bool { return !strings.HasPrefix(t.key, "#") }))]
	scale := max(1, t.users/float64(authors(t.term.docs)))
	return int64(math.Round(scale * float64(authors(k.docs))))
}

// ownTerms returns the terms most of whose tweets are in a cluster, the most telling first.
func (c *corpus) ownTerms(k *cluster) (terms []storyTerm) {
	within := map[*term][]*doc{}
	for _, d := range k.docs {
		for _, f := range d.features {
			if f.rising {
				within[f.term] = append(within[f.term], d)
			}
		}
	}
	for t, docs := range within {
		share := float64(len(docs)) / float64(len(t.docs))
		if share > ownShare && authors(docs) >= c.minUsers {
			terms = append(terms, storyTerm{t, docs, share * (t.users - t.expected) / math.Sqrt(t.expected+1)})
		}
	}
	slices.SortFunc(terms, func(a, b storyTerm) int {
		return cmp.Or(cmp.Compare(b.salience(), a.salience()), strings.Compare(a.key, b.key))
	})
	return terms
}

// salience is the value that a story's terms are ordered by. It prefers a longer phrase that keeps most
// of a shorter one's people, such as "tested positive" to "tested". A hashtag or a link counts as two
// words.
func (t storyTerm) salience() float64 { return t.rise * (1 + 0.5*float64(cmp.Or(t.words, 2)-1)) }

// distinct returns up to maxTerms of the first terms, leaving out each phrase that mostly overlaps an
// earlier one.
func distinct(terms []storyTerm) (kept []storyTerm) {
	for _, t := range terms {
		if len(kept) < maxTerms && !slices.ContainsFunc(kept, t.repeats) {
			kept = append(kept, t)
		}
	}
	return kept
}

// repeats reports whether a phrase overlaps another in most of its tweets.
func (t storyTerm) repeats(other storyTerm) bool {
	if t.words == 0 || other.words == 0 {
		return false
	}
	overlapping := 0
	for _, d := range t.docs {
		a, b := d.place(t.key), d.place(other.key)
		if a.From < b.To && b.From < a.To {
			overlapping++
		}
	}
	return 2*overlapping > len(t.docs)
}

// samples returns the tweets that are nearest to the centroid, one for each author.
func (k *cluster) samples() (ids []timeline.ID) {
	seen := map[string]bool{}
	for _, d := range slices.SortedStableFunc(slices.Values(k.docs), func(a, b *doc) int { return cmp.Compare(k.cosine(b), k.cosine(a)) }) {
		if !seen[d.UserID] && len(ids) < maxSamples {
			ids, seen[d.UserID] = append(ids, d.ID), true
		}
	}
	return ids
}
