package record

import (
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
)

// The categories that tweets count into. They are outside the limit on categories.
const (
	Hashtag = "hashtag"
	Retweet = "retweet"
)

// Builtin lists them.
var Builtin = []string{Hashtag, Retweet}

// CheckRoom refuses a category that is not among the known, if limit are.
func CheckRoom(known []string, category string, limit int) error {
	if slices.Contains(Builtin, category) || slices.Contains(known, category) {
		return nil
	}
	own := len(known)
	for _, builtin := range Builtin {
		if slices.Contains(known, builtin) {
			own--
		}
	}
	if own >= limit {
		return fault.Invalid.New("type: %q would be a new category, but the limit of %d is reached", category, limit)
	}
	return nil
}
