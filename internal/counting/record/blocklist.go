package record

import "github.com/trendline/trendline/internal/platform/fault"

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
