package search

import (
	"slices"

	"github.com/trendline/trendline/internal/hashtag"
)

// maxPassed is how many punctuation marks a space in a phrase passes over.
const maxPassed = 8

// Match reports whether a tweet meets every term. User ids keep their case.
func (q *Query) Match(userID, text string) bool {
	var units []unit
	for _, t := range q.terms {
		var found bool
		switch {
		case t.author != "":
			found = t.author == userID
		case t.tag != "":
			found = slices.ContainsFunc(hashtag.Extract(text), func(tag hashtag.Tag) bool { return tag.Key == t.tag })
		default:
			if units == nil {
				units = split(text)
			}
			found = contains(units, t.units)
		}
		if found == t.negated {
			return false
		}
	}
	return true
}

func contains(text, phrase []unit) bool {
	for i := range len(text) - len(phrase) + 1 {
		if text[i].text == phrase[0].text && startsWith(text[i+1:], phrase[1:]) {
			return true
		}
	}
	return false
}

func startsWith(text, phrase []unit) bool {
	for _, want := range phrase {
		at := 0
		for want.spaced && at < min(len(text), maxPassed) && text[at].class == punctuation && text[at].text != want.text {
			at++
		}
		if at == len(text) || text[at].text != want.text || text[at].spaced && !want.spaced {
			return false
		}
		text = text[at+1:]
	}
	return true
}
