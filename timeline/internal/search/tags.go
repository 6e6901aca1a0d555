package search

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	tagCacheBytes = 32 << 20
	// A hashtag's cached list starts as what its newest cachedTagBlocks hold, and never has more than cachedTagIDs.
	cachedTagBlocks = 128
	cachedTagIDs    = 800
)

// Tags finds tweets by their hashtags, for the homes of those who follow them. It is safe for concurrent use.
//
// A hashtag's tweets are those in the index, and those that the log has shown as Tagged since the index's
// position. The newest of them are kept in memory for all readers, and the log keeps that copy complete.
// The lists also hold tweets that are private, deleted or edited, or whose hashtag has other accents.
type Tags struct {
	index *Index

	mu    sync.Mutex
	lists *lru.Cache[changelog.UserHash, span.Span]
}

// NewTags returns an empty cache that observes the index's log.
func NewTags(index *Index) *Tags {
	c := &Tags{index: index, lists: lru.New[changelog.UserHash](tagCacheBytes, func(s span.Span) int { return 200 + 8*cap(s.IDs) })}
	index.log.Observe(c)
	return c
}

// Reset empties the cache.
func (c *Tags) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lists.Purge()
}

// Apply brings the cached lists up to date.
func (c *Tags) Apply(changes []changelog.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.apply(changes)
}

// apply updates the cached lists, and must be given whole commits. It is idempotent.
func (c *Tags) apply(changes []changelog.Entry) {
	var subject changelog.Kind
	for _, change := range changes {
		if change.Kind != changelog.Tagged {
			if subject = change.Kind; subject == changelog.Rewritten { // An import does not log its hashtags.
				c.lists.Purge()
			}
			continue
		}
		list, cached := c.lists.Peek(change.Hash)
		if !cached || change.Tweet <= list.Floor {
			continue
		}
		if subject == changelog.Removed {
			c.lists.Put(change.Hash, list.Without(span.Span{IDs: []int64{change.Tweet}}))
		} else if !list.Has(change.Tweet) {
			i := sort.Search(len(list.IDs), func(i int) bool { return list.IDs[i] < change.Tweet })
			list.IDs = slices.Concat(list.IDs[:i], []int64{change.Tweet}, list.IDs[i:])
			c.lists.Put(change.Hash, list.First(cachedTagIDs))
		}
	}
}

// Newest returns up to n of the newest tweets between two ids that may have one of some folded hashtags.
// It is at least as new as the log was at the call. It asks SQL only for what is not in memory.
func (c *Tags) Newest(ctx context.Context, tags []string, before, after int64, n int) (span.Span, error) {
	lists, err := c.Recent(ctx, tags)
	if err != nil {
		return span.Span{}, err
	}
	parts := []span.Span{{Floor: after}}
	var deep []string
	for tag, list := range lists {
		if list.Floor <= after || list.Floor+1 < before {
			parts = append(parts, list)
		} else {
			deep = append(deep, tag)
		}
	}
	older, err := c.read(ctx, c.index.log.Head(), deep, before, after, min(n, maxBlocks))
	return span.Merge(before, n, append(parts, older...)...), err
}

// Recent returns, for each of tags, the top of its list as it is kept in memory. It loads those that are missing.
func (c *Tags) Recent(ctx context.Context, tags []string) (map[string]span.Span, error) {
	lists := make(map[string]span.Span, len(tags))
	var missing []string
	hashes := changelog.HashTags(tags)
	c.mu.Lock()
	for i, tag := range tags {
		if list, found := c.lists.Get(hashes[i]); found {
			lists[tag] = list
		} else {
			missing = append(missing, tag)
		}
	}
	c.mu.Unlock()
	if len(missing) == 0 {
		return lists, nil
	}
	head := c.index.log.Head()
	loaded, err := c.read(ctx, head, missing, span.Top, 0, cachedTagBlocks)
	if err != nil {
		return nil, err
	}
	for i, tag := range missing {
		list := loaded[i].First(cachedTagIDs)
		lists[tag] = span.Span{IDs: slices.Clone(list.IDs), Floor: list.Floor}
	}
	c.index.log.Since(head.Epoch, head.Seq, func(tail *changelog.Tail) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, tag := range missing {
			c.lists.Put(changelog.HashTag(tag), lists[tag])
		}
		c.apply(tail.After(head.Seq))
	})
	return lists, nil
}

// read returns, at the index of each of tags, the newest tweets with that hashtag between two ids, as of
// head. It reads at most the given number of blocks for each.
func (c *Tags) read(ctx context.Context, head store.Head, tags []string, before, after int64, blocks int) ([]span.Span, error) {
	if len(tags) == 0 {
		return nil, nil
	}
	unindexed, err := c.unindexed(ctx, head, tags)
	if err != nil {
		return nil, err
	}
	s, lists := Search{db: c.index.db.Queries, outdated: true}, make([]span.Span, len(tags))
	for i, tag := range tags {
		indexed, err := s.list(ctx, term{tag: tagUnit(tag)}.unions()[0][0], before, after, blocks)
		if err != nil {
			return nil, err
		}
		lists[i] = span.Merge(before, math.MaxInt, indexed, span.Of(unindexed[changelog.HashTag(tag)], 0))
	}
	return lists, nil
}

// unindexed returns, by hashtag, the tweets that the index may lack. If the tail does not reach back
// to the index's position, it brings the index up to head instead.
func (c *Tags) unindexed(ctx context.Context, head store.Head, tags []string) (map[changelog.UserHash][]int64, error) {
	position, err := c.index.Position(ctx, head)
	if err != nil {
		return nil, err
	}
	ids, keys := map[changelog.UserHash][]int64{}, changelog.UserSet{}.With(changelog.HashTags(tags)...)
	if c.index.log.Since(head.Epoch, position, func(tail *changelog.Tail) {
		for change := range tail.By(keys, position) {
			ids[change.Hash] = append(ids[change.Hash], change.Tweet)
		}
	}) {
		return ids, nil
	}
	return nil, c.index.CatchUp(ctx, head)
}
