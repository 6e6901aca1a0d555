package feed

import (
	"context"
	"iter"
	"slices"

	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// rangeMarks is how many of a viewer's likes and bookmarks one range scan over a page's ids may return. If
// the viewer has more in that range, SQL is asked about each tweet separately.
const rangeMarks = 64

// Complete adds to items what changes too often to be cached with a tweet, or depends on
// who asks: the quoted tweets, the likes, and what the viewer has done with each.
func (f *Feeds) Complete(ctx context.Context, v Viewer, items []*tweetcache.Item) error {
	c := &completion{viewer: v.ID, own: make([]*tweetcache.Item, 0, len(items))}
	var quoted []int64
	for _, it := range items {
		if it.Of == nil {
			c.own = append(c.own, it)
		} else {
			c.embedded = append(c.embedded, it.Of)
		}
		if id := it.Shown().QuoteOf; id != 0 {
			quoted = append(quoted, id)
		}
	}
	if len(quoted) > 0 {
		quotes, err := f.visible(ctx, v, slices.Compact(slices.Sorted(slices.Values(quoted))))
		if err != nil {
			return err
		}
		found := tweetcache.ByID(quotes)
		for _, it := range items {
			it.Shown().Quote = found[it.Shown().QuoteOf]
		}
		c.embedded = append(c.embedded, quotes...)
	}
	states, needsSQL := make([]tweetcache.State, len(c.own)+len(c.embedded)), false
	for it := range c.items() {
		if it.Marks = it.FreshMarks(); v.ID != "" {
			it.State, states = &states[0], states[1:]
		}
		needsSQL = needsSQL || it.Marks == nil || (v.ID != "" && (marked(it) || it.Retweets > 0))
	}
	if !needsSQL {
		return nil
	}
	return f.completions.Do(ctx, c)
}

// completion holds the tweets of one page that need their likes and the viewer's state. The ids in own are
// close together, so one range scan covers them. The originals and quotes in embedded may be of any age.
type completion struct {
	viewer        string
	own, embedded []*tweetcache.Item
}

func (c *completion) items() iter.Seq[*tweetcache.Item] {
	return func(yield func(*tweetcache.Item) bool) {
		for _, list := range [...][]*tweetcache.Item{c.own, c.embedded} {
			for _, it := range list {
				if !yield(it) {
					return
				}
			}
		}
	}
}

func marked(it *tweetcache.Item) bool { return it.Marks.Likes+it.Marks.Bookmarks > 0 }

// complete serves concurrent pages together, so that none runs SQL of its own.
func (f *Feeds) complete(ctx context.Context, pages []*completion) error {
	ctx, cancel := context.WithTimeout(ctx, sharedTimeout)
	defer cancel()
	if err := f.countMarks(ctx, pages); err != nil {
		return err
	}
	pages = slices.DeleteFunc(slices.Clone(pages), func(c *completion) bool { return c.viewer == "" })
	overflowed, err := f.findMarks(ctx, pages, true)
	if err == nil {
		_, err = f.findMarks(ctx, overflowed, false)
	}
	if err != nil {
		return err
	}
	return f.findRetweets(ctx, pages)
}

func (f *Feeds) countMarks(ctx context.Context, pages []*completion) error {
	var items []*tweetcache.Item
	var entries []*tweetcache.Entry
	for _, c := range pages {
		for it := range c.items() {
			if it.Marks == nil {
				if it.Marks = it.FreshMarks(); it.Marks == nil { // The batch before may have loaded them.
					items, entries = append(items, it), append(entries, it.Entry)
				}
			}
		}
	}
	loaded, err := tweetcache.LoadMarks(ctx, f.DB, entries)
	for _, it := range items {
		it.Marks = loaded[it.ID]
	}
	return err
}

// findMarks sets what the viewers have liked and bookmarked. With sweep, it reads each page's own tweets in
// one range scan and its embedded tweets one by one, and returns the pages whose scan may have hit its limit.
// Without sweep, it reads each page's own tweets one by one.
func (f *Feeds) findMarks(ctx context.Context, pages []*completion, sweep bool) (overflowed []*completion, err error) {
	var users []string
	var lows, highs []int64
	ask := func(user string, items ...*tweetcache.Item) {
		low, high := int64(span.Top), int64(0)
		for _, it := range items {
			if marked(it) {
				low, high = min(low, it.ID), max(high, it.ID)
			}
		}
		if high != 0 {
			users, lows, highs = append(users, user), append(lows, low), append(highs, high)
		}
	}
	for _, c := range pages {
		singles := c.embedded
		if sweep {
			ask(c.viewer, c.own...)
		} else {
			singles = c.own
		}
		for _, it := range singles {
			ask(c.viewer, it)
		}
	}
	marks, err := f.DB.MarksBetween(ctx, users, lows, highs, rangeMarks)
	if len(marks) == 0 {
		return nil, err
	}
	found, counts := make(map[store.MarkKey]string, len(marks)), map[string]int{}
	for _, m := range marks {
		found[m.MarkKey] = m.Emoji
		counts[m.User]++
	}
	for _, c := range pages {
		if counts[c.viewer] == 0 {
			continue
		}
		for it := range c.items() {
			if emoji, liked := found[store.MarkKey{User: c.viewer, Tweet: it.ID, Kind: store.Like}]; liked {
				it.State.Liked, it.State.Reaction = true, emoji
			}
			if _, bookmarked := found[store.MarkKey{User: c.viewer, Tweet: it.ID, Kind: store.Bookmark}]; bookmarked {
				it.State.Bookmarked = true
			}
		}
		if counts[c.viewer] >= rangeMarks {
			overflowed = append(overflowed, c)
		}
	}
	return overflowed, err
}

func (f *Feeds) findRetweets(ctx context.Context, pages []*completion) error {
	var originals []int64
	var users []string
	for _, c := range pages {
		for it := range c.items() {
			if it.Retweets > 0 {
				originals, users = append(originals, it.ID), append(users, c.viewer)
			}
		}
	}
	retweets, err := f.DB.RetweetsBy(ctx, originals, users)
	if len(retweets) == 0 {
		return err
	}
	found := make(map[store.Retweet]int64, len(retweets))
	for _, r := range retweets {
		found[store.Retweet{Original: r.Original, User: r.User}] = r.ID
	}
	for _, c := range pages {
		for it := range c.items() {
			it.State.Retweet = found[store.Retweet{Original: it.ID, User: c.viewer}]
		}
	}
	return err
}
