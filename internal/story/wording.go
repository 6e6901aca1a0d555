package story

import (
	"cmp"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/phrase"
)

// occurrence is a run of words at one place in one tweet.
type occurrence struct {
	*doc
	phrase.Range
}

func (u occurrence) key() string { return u.text.Key(u.Range) }
func (u occurrence) written() string {
	return u.Text[u.text.Words[u.From].Start:u.text.Words[u.To-1].End]
}

func (d *doc) word(i int) string { return d.text.Key(phrase.Range{From: i, To: i + 1}) }

// place returns where a tweet first has a phrase, or the empty range.
func (d *doc) place(key string) phrase.Range {
	for at, found := range d.text.Phrases() {
		if found == key {
			return at
		}
	}
	return phrase.Range{}
}

// wordCounts says how many tweets have each word.
type wordCounts map[string]int

func countWords(docs []*doc) wordCounts {
	counts, seen := wordCounts{}, map[string]bool{}
	for _, d := range docs {
		clear(seen)
		for i := range d.text.Words {
			if word := d.word(i); !seen[word] {
				counts[word], seen[word] = counts[word]+1, true
			}
		}
	}
	return counts
}

// A word is common if the share of the tweets outside a story that have it is at least veryCommon.
// It is also common if that share is at least fairlyCommon, unless the story's own tweets have the
// word tellingLift times as often.
const (
	veryCommon   = 0.1
	fairlyCommon = 0.02
	tellingLift  = 4
)

// wording chooses the words for one story.
type wording struct {
	*corpus
	all, within wordCounts
	size        int // of the story, in tweets
}

// isCommon reports whether a word is too common outside the story to say anything about it.
func (w *wording) isCommon(word string) bool {
	elsewhere := w.termOf(word).frequency(w.all[word]-w.within[word], len(w.docs)-w.size)
	return elsewhere >= veryCommon || (elsewhere >= fairlyCommon && float64(w.within[word]) < tellingLift*elsewhere*float64(w.size))
}

// termOf returns the term of a word. A single character of a script without spaces is not a term, and
// gets the zero term.
func (w *wording) termOf(word string) *term { return cmp.Or(w.byKey[word], &term{}) }

// isFiller reports whether a word, such as "the", should not start or end a phrase. A common word of
// three or more letters is no filler if it is rising and nearly all its tweets are this story's, as
// with "win" in "Otters win".
func (w *wording) isFiller(word string) bool {
	t := w.termOf(word)
	if t.short && utf8.RuneCountInString(word) <= 2 {
		return true
	}
	telling := t.rising && tellingLift*(w.all[word]-w.within[word]) <= w.within[word]
	return w.isCommon(word) && !telling
}

// standsAlone reports whether a phrase says something by itself.
func (w *wording) standsAlone(t storyTerm) bool {
	d := t.docs[0]
	at := d.place(t.key)
	return !w.isFiller(d.word(at.From)) && !w.isFiller(d.word(at.To-1)) && (t.words > 1 || !w.isCommon(t.key))
}
