package fold

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// canaries finds a Redis node that has been emptied or rolled back. A canary is a key beside the
// buckets of one category. Each check writes its own number to every canary, and expects to find the
// number of the last check there.
type canaries struct {
	store    *bucket.Store
	instance string
	number   int64
	placed   map[string]bool // the categories that got the last number
	failed   bool            // a check has failed since the last one that worked
}

// verdict is what a check of the canaries found: that Redis has kept its data (intact), that it has
// lost some (wiped), or that the check cannot tell.
type verdict int

const (
	intact verdict = iota
	// unknown follows a failed check, which may have replaced the canaries without reading them.
	unknown
	wiped
)

func newCanaries(store *bucket.Store) canaries {
	return canaries{store: store, instance: rand.Text()[:12]}
}

// check reads the canaries that were placed, and places new ones for some categories.
func (c *canaries) check(ctx context.Context, categories []string) (verdict, error) {
	placing := map[string]bool{}
	for _, category := range categories {
		placing[category] = true
	}
	visited := slices.AppendSeq(slices.Clone(categories), maps.Keys(c.placed))
	slices.Sort(visited)
	visited = slices.Compact(visited)
	found, err := c.store.SwapCanaries(ctx, c.instance, visited, c.number+1)
	if err != nil {
		c.failed = true
		return intact, err
	}
	result := intact
	if c.failed {
		result = unknown
	}
	for i, category := range visited {
		if c.placed[category] && found[i] < c.number {
			result = wiped
		}
	}
	c.number, c.placed, c.failed = c.number+1, placing, false
	return result, nil
}
