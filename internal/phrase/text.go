package phrase

import (
	"iter"
	"strings"
)

const (
	// MaxWords is the most words in a phrase. maxCharacters is the most characters in a phrase of a
	// script without spaces.
	MaxWords      = 3
	maxCharacters = 4
)

// Text is the words of a text.
type Text struct {
	Words []Word
	// folded holds the words' keys in a row, so that the key of a phrase is a part of it.
	folded string
}

// Range is the words [From, To) of a Text.
type Range struct{ From, To int }

// Key returns the form in which some words are counted: folded, and with one space between words.
func (t *Text) Key(r Range) string {
	return t.folded[t.Words[r.From].key.Start:t.Words[r.To-1].key.End]
}

// Phrases yields the place and the key of every phrase, in order. A key may come more than once.
func (t *Text) Phrases() iter.Seq2[Range, string] {
	return func(yield func(Range, string) bool) {
		for from, first := range t.Words {
			unspaced := true
			for to := from + 1; to <= len(t.Words) && (to == from+1 || !t.Words[to-1].Opens); to++ {
				unspaced = unspaced && t.Words[to-1].character
				if n := to - from; n > maxCharacters || (n > MaxWords && !unspaced) {
					break
				} else if n == 1 && first.character {
					continue
				}
				if r := (Range{from, to}); !yield(r, t.Key(r)) {
					return
				}
			}
		}
	}
}

// IsShortest reports whether a phrase has no shorter one in it: it is one word, or two characters.
func (t *Text) IsShortest(r Range) bool {
	return r.To-r.From == 1 || (r.To-r.From == 2 && t.Words[r.From].character && t.Words[r.From+1].character)
}

// KeyOf returns the key of a phrase as a person would type it. It reports false if that is not one phrase.
func KeyOf(typed string) (string, bool) {
	t := Parse(strings.TrimSpace(typed))
	for r, key := range t.Phrases() {
		if r.From == 0 && r.To == len(t.Words) {
			return key, true
		}
	}
	return "", false
}
