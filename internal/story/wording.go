package story

import (
	"unicode/utf8"

	"github.com/trendline/trendline/internal/phrase"
)

// use is some words of a tweet.
type use struct {
	*doc
	phrase.Range
}

func (u use) key() string     { return u.text.Key(u.Range) }
func (u use) written() string { return u.Text[u.text.Words[u.From].Start:u.text.Words[u.To-1].End] }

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

// A word is a filler if veryCommon of the tweets outside a story have it. So is one that is in a share of common, unless
// the story's tweets have it tellingLift times as often.
const (
	veryCommon  = 0.1
	common      = 0.02
	tellingLift = 4
)

// wording chooses the words for one story.
type wording struct {
	*corpus
	all, within wordCounts
	size        int // of the story, in tweets
}

// isFiller reports whether a word, such as "the", says nothing about the story.
func (w *wording) isFiller(word string) bool {
	t := w.byKey[word]
	if t == nil { // It is one character, which is no term.
		t = &term{}
	}
	others := w.all[word] - w.within[word]
	if t.rising && tellingLift*others <= w.within[word] && utf8.RuneCountInString(word) > 2 { // It may be short, as "win" is, but it is this story's.
		return false
	}
	elsewhere := t.frequency(others, len(w.docs)-w.size)
	return elsewhere >= veryCommon || (elsewhere >= common && float64(w.within[word]) < tellingLift*elsewhere*float64(w.size))
}

// standsAlone reports whether a phrase neither starts nor ends with a filler.
func (w *wording) standsAlone(t owned) bool {
	d := t.docs[0]
	at := d.place(t.key)
	return !w.isFiller(d.word(at.From)) && !w.isFiller(d.word(at.To-1))
}
