package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trendline/trendline/internal/hashtag"
)

// maxPassed is how many punctuation marks a space in a phrase passes over.
const maxPassed = 8

// Match reports whether a tweet meets every term, the dates aside. User ids keep their case.
func (q *Query) Match(userID, text string) bool {
	c := candidate{author: userID, text: text}
	for _, either := range q.clauses {
		if !slices.ContainsFunc(either, func(t term) bool { return c.has(t) != t.negated }) {
			return false
		}
	}
	return true
}

// candidate is a tweet that is being matched. The parts of its text are worked out when they are first needed.
type candidate struct {
	author, text string
	units, tags  []unit
	capitalized  map[string]bool
	accents      map[string]string
}

func (c *candidate) has(t term) bool {
	switch {
	case t.authors != nil:
		return slices.Contains(t.authors, c.author)
	case t.tag.text != "":
		if c.tags == nil {
			c.tags = []unit{}
			for _, tag := range hashtag.Extract(c.text) {
				c.tags = append(c.tags, tagUnit(tag.Key))
			}
		}
		return slices.ContainsFunc(c.tags, func(tag unit) bool { return c.same(tag, t.tag) })
	}
	if c.units == nil {
		c.units = split(c.text)
	}
	for i := range len(c.units) - len(t.units) + 1 {
		if c.same(c.units[i], t.units[0]) && c.startsWith(c.units[i+1:], t.units[1:]) {
			return true
		}
	}
	return false
}

func (c *candidate) startsWith(text, phrase []unit) bool {
	for _, want := range phrase {
		at := 0
		for want.spaced && at < min(len(text), maxPassed) && text[at].class == punctuation && text[at].bare != want.bare {
			at++
		}
		if at == len(text) || !c.same(text[at], want) || text[at].spaced && !want.spaced {
			return false
		}
		text = text[at+1:]
	}
	return true
}

// same reports whether a unit of the text is one that the query wants. A wanted word
// without accents finds it with any, and one with accents only with those.
func (c *candidate) same(got, want unit) bool {
	switch {
	case got.bare != want.bare:
		return false
	case got.text == want.text || want.text == want.bare:
		return true
	case isGreek(got.text) && c.isCapitalized(got.text) && c.accented(got.text) == got.bare:
		return true
	case strings.Contains(want.text, "ı") && !strings.Contains(got.text, "ı") && !c.isCapitalized(got.text):
		return false
	}
	return c.accented(want.text) == want.bare || c.accented(want.text) == c.accented(got.text)
}

// accented caches the function accented, since a phrase may be compared with each word many times.
func (c *candidate) accented(word string) string {
	if c.accents == nil {
		c.accents = map[string]string{}
	}
	if c.accents[word] == "" {
		c.accents[word] = accented(word)
	}
	return c.accents[word]
}

// isCapitalized reports whether the text has a folded word in capitals that hide its spelling.
// A Greek word that is all capitals has no accents, and I is the capital of both i and ı.
func (c *candidate) isCapitalized(folded string) bool {
	if c.capitalized == nil {
		c.capitalized = map[string]bool{}
		for word := range strings.FieldsFuncSeq(c.text, func(r rune) bool { return !isAlphanumeric(r) && !unicode.IsMark(r) && r != '_' }) {
			if strings.Contains(word, "I") || isGreek(word) && !strings.ContainsFunc(word, unicode.IsLower) {
				c.capitalized[hashtag.Fold(strings.Trim(word, "_"))] = true
			}
		}
	}
	return c.capitalized[folded]
}

func isGreek(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return r >= 0x370 && unicode.Is(unicode.Greek, r) })
}
