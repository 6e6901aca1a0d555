package tweetcache

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/privacy"
)

// Item is a cached tweet together with what one request adds to it, such as its gates as they stand now. Of
// is the original of a retweet, or nil.
type Item struct {
	*Entry
	// Keepers are the accounts of the Gates. The first is the author.
	Keepers []*Account
	Gates   []privacy.Gate
	Of      *Item

	// These are set once the item is known to be shown. Quote is nil if the viewer cannot
	// see the quoted tweet, and State if there is no viewer.
	Quote *Item
	Marks *Marks
	State *State
	// Reason is why a ranked feed shows the tweet, or "".
	Reason string
}

// State is what a viewer has done with a tweet.
type State struct {
	Liked, Bookmarked bool
	Reaction          string
	Retweet           int64
}

// Author returns the account of the tweet's author.
func (it *Item) Author() *Account { return it.Keepers[0] }

// Shown returns the tweet whose text the item shows: its original, or else itself.
func (it *Item) Shown() *Item { return cmp.Or(it.Of, it) }

// Ties returns the users besides its source who decide whether the tweet is in a home.
func (it *Item) Ties() (t changelog.Ties) {
	if it.Of != nil || it.Group != "" {
		t.Cited = it.Shown().Author().Hash
	}
	if it.Ancestry != "" {
		t.Replied = it.Keepers[1].Hash
	}
	return t
}

// Items returns the live tweets among ids, in order. They are at least as new as
// the log was at the call.
func (c *Tweets) Items(ctx context.Context, ids []int64) ([]*Item, error) {
	items, err := c.Stored(ctx, ids)
	return slices.DeleteFunc(items, func(it *Item) bool { return !it.Live() || !it.Shown().Live() }), err
}

// Stored returns what Items does, and the deleted tweets too.
func (c *Tweets) Stored(ctx context.Context, ids []int64) ([]*Item, error) {
	entries, err := c.Get(ctx, ids)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil })
	var shared []int64
	for _, e := range entries {
		if e.Original != 0 {
			shared = append(shared, e.Original)
		}
	}
	originals, err := c.Get(ctx, shared)
	if err != nil {
		return nil, err
	}
	return c.Assemble(ctx, entries, originals)
}

// Assemble makes items of entries. originals has one for each retweet among them, in
// order. A retweet whose original is nil is left out.
func (c *Tweets) Assemble(ctx context.Context, entries, originals []*Entry) ([]*Item, error) {
	all := make([]Item, 0, len(entries)+len(originals))
	items := make([]*Item, 0, len(entries))
	keys := make([]string, 0, cap(all))
	add := func(e *Entry) *Item {
		all = append(all, Item{Entry: e})
		for _, g := range e.gates {
			keys = append(keys, g.Keeper)
		}
		return &all[len(all)-1]
	}
	for _, e := range entries {
		if e.Original == 0 {
			items = append(items, add(e))
			continue
		}
		if originals[0] != nil {
			it := add(e)
			it.Of, items = add(originals[0]), append(items, it)
		}
		originals = originals[1:]
	}
	keepers, err := c.accounts.Get(ctx, keys)
	if err != nil {
		return nil, err
	}
	gates := make([]privacy.Gate, len(keepers))
	for i := range all {
		it, n := &all[i], len(all[i].gates)
		it.Keepers, it.Gates, keepers, gates = keepers[:n], gates[:n], keepers[n:], gates[n:]
		for j, keeper := range it.Keepers {
			it.Gates[j] = privacy.NewGate(it.gates[j], keeper.Hash, it.Author().Hash, &keeper.Account)
		}
	}
	return items, nil
}

// ByID returns items by their ids.
func ByID(items []*Item) map[int64]*Item {
	found := make(map[int64]*Item, len(items))
	for _, it := range items {
		found[it.ID] = it
	}
	return found
}
