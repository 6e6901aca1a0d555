package record

import (
	"slices"

	"github.com/trendline/trendline/internal/fault"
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

// MaxBlocked is how many items the blocklist holds, over all categories.
const MaxBlocked = 50_000

// ErrBlocklistFull refuses one more.
var ErrBlocklistFull = fault.Invalid.New("item: the blocklist is full, at %d items", MaxBlocked)

// Blocklist is the hidden items of each category, at one version.
type Blocklist struct {
	Version int64
	Items   map[string]map[string]bool
}

// Add hides an item.
func (b *Blocklist) Add(category, item string) {
	if b.Items == nil {
		b.Items = map[string]map[string]bool{}
	}
	if b.Items[category] == nil {
		b.Items[category] = map[string]bool{}
	}
	b.Items[category][item] = true
}
