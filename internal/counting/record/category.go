package record

import (
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// The categories that tweets count into. They are outside the limit on categories.
const (
	Hashtag = "hashtag"
	Retweet = "retweet"
	// Only tweets count into these three. No other category's name has a colon.
	Link   = "tweet:link"
	Phrase = "tweet:phrase"
	Like   = "tweet:like"
)

// Builtin lists the categories that tweets count into.
var Builtin = []string{Hashtag, Retweet, Link, Phrase, Like}

// Transient reports whether a series counts phrases. An erased tweet's text could be rebuilt from its
// phrases. So they are never archived, are kept only for phrase.Life, and are hidden from user tokens.
func Transient(series string) bool { return strings.HasPrefix(series, Phrase) }

// CheckRoom returns an error if a category cannot be added to the known ones, because they have reached
// the limit or because a URL's path could not name it. A category that is known or built in always
// passes.
func CheckRoom(known []string, category string, limit int) error {
	if slices.Contains(Builtin, category) || slices.Contains(known, category) {
		return nil
	}
	if wire.IsDotSegment(category) {
		return fault.At(wire.ErrDotSegment, "type")
	}
	if Room(known, limit) == 0 {
		return fault.Invalid.New("type: %q would be a new category, but the limit of %d is reached", category, limit)
	}
	return nil
}

// Room returns how many categories can be added to those known.
func Room(known []string, limit int) int {
	for _, name := range known {
		if !slices.Contains(Builtin, name) {
			limit--
		}
	}
	return max(0, limit)
}
