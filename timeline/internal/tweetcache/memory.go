package tweetcache

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
)

// The methods in this file answer from memory alone, for use while SQL is down.

// InMemory returns what Items does, without the tweets for which anything would have to be loaded. Each item
// has the last known counts of likes, or zeros.
func (c *Tweets) InMemory(ctx context.Context, ids []int64) (items []*Item) {
	noLoads, cancel := context.WithCancel(ctx)
	cancel()
	for _, id := range ids {
		found, _ := c.Items(noLoads, []int64{id}) // With that context, a miss is an error.
		items = append(items, found...)
	}
	for _, it := range items {
		it.Shown().Marks = cmp.Or(it.Shown().marks.Load(), &Marks{})
	}
	return items
}

// InMemory returns what Newest does, but only for the authors whose lists are in memory.
func (c *Authors) InMemory(authors []string, reader *privacy.Circle, before int64, n int) (spans []span.Span) {
	lists, _ := c.find(authors, 0)
	for _, l := range lists {
		found, _ := l.page(reader, before, n)
		spans = append(spans, found)
	}
	return spans
}
