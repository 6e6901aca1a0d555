package story

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/timeline"
)

const (
	// minRise is how many times its expected users a term must still have, once copies are left out,
	// to count as rising.
	minRise = 1.5
	// contextWeight is the weight of a word or hashtag that is not rising, where a term that is wholly
	// new weighs 1.
	contextWeight = 0.5
)

// level is how many people used a term in the window, and how many usually would.
type level struct{ users, expected float64 }

// input is what stories are found in. The keys of its maps are terms, written as in Story.Terms.
type input struct {
	rising  map[string]level
	blocked map[string]bool
	tweets  []timeline.Excerpt // oldest first
	// minUsers is the fewest people that a rising term, or a story, must have.
	minUsers int
}

// term is a rising phrase, hashtag or link. Any other word or hashtag is a term too, but only as context.
type term struct {
	level
	key    string
	words  int // 0 for a hashtag or a link
	rising bool
	// short says that someone wrote it as a word of the kind that isShort finds.
	short bool
	// docs are the tweets that have it, without near-copies.
	docs []*doc
	// index is its place in a cluster's centroid.
	index int
}

// feature is a term in one tweet.
type feature struct {
	*term
	// own is how far the term is the author's own: 1, or pastedShare if the tweet has it from a pasted
	// passage.
	own float64
	// value is the term's part of the tweet's vector.
	value float64
}

// doc is a sampled tweet.
type doc struct {
	*timeline.Excerpt
	text     *phrase.Text
	features []feature
}

// corpus is the sampled tweets without near-copies, and the terms that several of them have.
type corpus struct {
	docs     []*doc
	terms    []*term
	byKey    map[string]*term
	minUsers int
}

func newCorpus(in input) *corpus {
	c := &corpus{minUsers: in.minUsers, byKey: map[string]*term{}}
	for i := range in.tweets {
		if d := c.parse(&in.tweets[i], in); d != nil {
			c.docs = append(c.docs, d)
		}
	}
	all := peopleByTerm(c.docs)
	c.docs = withoutCopies(c.docs)
	for t, own := range peopleByTerm(c.docs) {
		t.users *= own / all[t]
		t.rising = own >= float64(c.minUsers) && t.users >= minRise*t.expected
	}
	for _, d := range c.docs {
		for _, f := range d.features {
			if f.docs = append(f.docs, d); len(f.docs) == 2 {
				f.index, c.terms = len(c.terms), append(c.terms, f.term)
			}
		}
	}
	for _, d := range c.docs {
		c.weigh(d)
	}
	return c
}

// parse finds a tweet's terms. It returns nil if the tweet has a blocked one.
func (c *corpus) parse(tweet *timeline.Excerpt, in input) *doc {
	d, blocked := &doc{Excerpt: tweet, text: phrase.Parse(tweet.Text)}, false
	add := func(key string, words int, context bool) {
		blocked = blocked || in.blocked[key]
		t := c.byKey[key]
		if l, rising := in.rising[key]; t == nil && (rising || context) {
			t = &term{level: l, key: key, words: words, rising: rising}
			c.byKey[key] = t
		}
		if t != nil && !d.has(t) {
			d.features = append(d.features, feature{term: t, own: 1})
		}
	}
	for at, key := range d.text.Phrases() {
		if add(key, at.To-at.From, d.text.IsShortest(at)); at.To-at.From == 1 && isShort((occurrence{d, at}).written()) {
			c.byKey[key].short = true
		}
	}
	for _, tag := range hashtag.Extract(tweet.Text) {
		add("#"+tag.Key, 0, true)
	}
	for _, link := range hashtag.Links(tweet.Text) {
		add(link, 0, false)
	}
	if blocked {
		return nil
	}
	return d
}

func (d *doc) has(t *term) bool {
	return slices.ContainsFunc(d.features, func(f feature) bool { return f.term == t })
}

// peopleByTerm counts the authors of each rising term. One who has only pasted it counts for less.
func peopleByTerm(docs []*doc) map[*term]float64 {
	type writer struct {
		term *term
		user string
	}
	people, counted := map[*term]float64{}, map[writer]float64{}
	for _, d := range docs {
		for _, f := range d.features {
			if u := (writer{f.term, d.UserID}); f.rising && f.own > counted[u] {
				people[f.term], counted[u] = people[f.term]+f.own-counted[u], f.own
			}
		}
	}
	return people
}

// weigh gives a tweet its vector, of length 1. A term weighs more the fewer tweets have it (its inverse
// document frequency), and the further it is above its usual level. A term that no other tweet has
// counts towards the length, and is then dropped.
func (c *corpus) weigh(d *doc) {
	var squares float64
	for i := range d.features {
		f, novelty := &d.features[i], contextWeight
		if f.rising {
			novelty += (1 - contextWeight) * (1 - f.expected/f.users)
		}
		f.value = f.own * novelty * -math.Log(f.frequency(len(f.docs), len(c.docs)))
		squares += f.value * f.value
	}
	d.features = slices.DeleteFunc(d.features, func(f feature) bool { return len(f.docs) < 2 })
	for i := range d.features {
		d.features[i].value /= math.Sqrt(squares)
	}
}

// In a quiet window, the sample cannot tell a common word from one that belongs to the window's only
// story. So frequencies are smoothed, as if the sample had unseenTweets more tweets. Each short word
// is taken to be in unseenWithShort of them, because short words are common in every language, and
// no other term is in any.
const (
	unseenTweets    = 100
	unseenWithShort = 25
)

// frequency estimates the share of all tweets that have the term, given that with of sampled tweets
// have it.
func (t *term) frequency(with, sampled int) float64 {
	if t.short {
		with += unseenWithShort
	}
	return float64(with) / float64(sampled+unseenTweets)
}

// isShort reports whether a word has up to three letters in lower case, or up to two in an alphabet without
// case, such as Arabic. Where a letter is a syllable, as in Korean, a short word says as much as any.
func isShort(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	if n := utf8.RuneCountInString(word); unicode.Is(unicode.Lo, first) {
		return n <= 2 && !unicode.In(first, unicode.Hangul, unicode.Katakana, unicode.Ethiopic)
	} else if n > 3 {
		return false
	}
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
}

// authors counts the distinct authors of some tweets.
func authors(docs []*doc) int {
	seen := make(map[string]bool, len(docs))
	for _, d := range docs {
		seen[d.UserID] = true
	}
	return len(seen)
}
