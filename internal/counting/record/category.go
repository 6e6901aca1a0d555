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

// Builtin lists them.
var Builtin = []string{Hashtag, Retweet, Link, Phrase, Like}

// Transient reports whether a series is of phrases. They could rebuild a text that has been erased,
// so they are never archived, are kept only for phrase.Life, and are hidden from user tokens.
func Transient(series string) bool { return strings.HasPrefix(series, Phrase) }

// CheckRoom refuses a category that is not among the known, if limit are, or if no path could name it.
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
