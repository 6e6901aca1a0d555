package search

import (
	"context"
	"math"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	// maxUnindexed is how many tweets a search may find waiting for the consumer. With
	// more, it first brings the index up to date.
	maxUnindexed = 256
	// maxOutdated is how many of the tweets that wait to be reindexed a search reads. It
	// finds the others by the terms that the first release gave them.
	maxOutdated = 3200

	// A search stops when it has spent any of these.
	maxRounds    = 8
	maxTextBytes = 1 << 20
	// These bound one round: the tweets that it reads, and the blocks for each term.
	maxRoundTweets = 400
	firstBlocks    = 64
	maxBlocks      = 512
)

// Search finds the matches for one page.
type Search struct {
	index *Index
	db    store.Queries
	query *Query
	// unindexed holds the matches among the tweets that the consumer or the reindexing has yet to reach.
	unindexed span.Span
	// outdated says that some tweets in the search's range wait to be reindexed.
	outdated          bool
	rounds, textBytes int
}

// Start begins a search of the tweets up to head, between two ids. The caller must Close it.
func (x *Index) Start(ctx context.Context, query *Query, head store.Head, before, after int64) (*Search, error) {
	var ids, outdated []int64
	var err error
	db := x.db.AsOf(head)
	if query.usesIndex() { // This may wait for the index, so it must not hold up a search that needs none.
		if ids, err = x.unindexed(ctx, &db, head); err != nil {
			return nil, err
		}
		if outdated, err = db.Outdated(ctx, before, after, maxOutdated); err != nil {
			return nil, err
		}
	}
	if err := x.searches.Acquire(ctx, 1); err != nil {
		return nil, store.Unavailable(err)
	}
	s := &Search{index: x, db: db, query: query, outdated: len(outdated) > 0}
	for some := range slices.Chunk(slices.Concat(ids, outdated), maxRoundTweets) { // The first chunk has all of ids.
		found, err := s.matches(ctx, span.Span{IDs: some})
		if err != nil {
			s.Close()
			return nil, err
		}
		if s.unindexed = span.Of(append(s.unindexed.IDs, found.IDs...), 0); s.Spent() {
			break
		}
	}
	s.textBytes = 0
	return s, nil
}

// Close lets another search run.
func (s *Search) Close() { s.index.searches.Release(1) }

// unindexed returns the tweets up to head that the index in db lacks. If they are too many, it
// brings the index up to date, and points db to the primary, which alone is known to have that.
func (x *Index) unindexed(ctx context.Context, db *store.Queries, head store.Head) (ids []int64, err error) {
	position, err := x.PositionIn(ctx, *db, head)
	if err != nil {
		return nil, err
	}
	few := x.log.Since(head.Epoch, position, func(t *changelog.Tail) {
		for _, c := range t.After(position) {
			if c.Seq > head.Seq || len(ids) > maxUnindexed {
				break
			}
			if hasText(c) {
				ids = append(ids, c.Tweet)
			}
		}
	})
	if !few || len(ids) > maxUnindexed {
		*db = x.db.Queries
		return nil, x.CatchUp(ctx, head)
	}
	return ids, nil
}

// Spent reports whether the search has done as much work as one page may.
func (s *Search) Spent() bool { return s.rounds >= maxRounds || s.textBytes >= maxTextBytes }

// Next checks about n candidates between two ids, and returns those that match.
func (s *Search) Next(ctx context.Context, before, after int64, n int) (span.Span, error) {
	lists, err := s.lists(ctx, before, after, max(n, min(firstBlocks<<s.rounds, maxBlocks)))
	if s.rounds++; err != nil {
		return span.Span{}, err
	}
	found, err := s.matches(ctx, intersect(lists).First(min(n, maxRoundTweets)))
	return span.Merge(before, len(found.IDs)+n, found, s.unindexed), err
}

// lists returns the top of each union of the plan.
func (s *Search) lists(ctx context.Context, before, after int64, limit int) (lists []span.Span, err error) {
	for _, either := range s.query.plan {
		// A long OR shares out what the usual number of lists may read.
		each := max(1, min(limit, limit*maxLookups/len(either)))
		parts := make([]span.Span, len(either))
		for i, l := range either {
			if parts[i], err = s.list(ctx, l, before, after, each); err != nil {
				return nil, err
			}
		}
		list := span.Merge(before, math.MaxInt, parts...)
		if lists = append(lists, list); len(list.IDs) == 0 {
			break
		}
	}
	return lists, nil
}

func (s *Search) list(ctx context.Context, l lookup, before, after int64, limit int) (list span.Span, err error) {
	if l.author != "" {
		return s.db.TweetsBy(ctx, l.author, store.Without{Retweets: true}, before, after, limit)
	}
	// Reindexing moves a tweet from the first of these lists to the second, so reading them in this order cannot miss it.
	if s.outdated && l.outdated != l.token {
		if list, err = s.tweetsWith(ctx, l.outdated, before, after, limit); err != nil {
			return span.Span{}, err
		}
	}
	present, err := s.tweetsWith(ctx, l.token, before, after, limit)
	return span.Merge(before, math.MaxInt, list, present), err
}

func (s *Search) tweetsWith(ctx context.Context, token string, before, after int64, limit int) (span.Span, error) {
	blocks, err := s.db.Blocks(ctx, termOf(token), before, after, limit+1)
	var ids, newest []int64
	for _, b := range blocks {
		if ids = appendIDs(ids, b); b.ID < before {
			newest = append(newest, b.ID)
		}
	}
	// Blocks overlap, so the list is whole only above the newest id of any unread block.
	floor := span.Of(newest, after).First(limit).Floor
	return span.Of(ids, floor).Between(before, floor), err
}

// intersect returns the ids of the list that reaches furthest back, less those that
// another list is known to lack.
func intersect(lists []span.Span) span.Span {
	lead := lists[0]
	for _, list := range lists {
		if list.Floor < lead.Floor {
			lead = list
		}
	}
	lead.IDs = slices.DeleteFunc(slices.Clone(lead.IDs), func(id int64) bool {
		return slices.ContainsFunc(lists, func(list span.Span) bool { return id > list.Floor && !list.Has(id) })
	})
	return lead
}

// matches returns the candidates that match the query. It reads them from SQL and not through the tweet
// cache, which a search for a common word would fill with tweets that nobody is shown.
func (s *Search) matches(ctx context.Context, candidates span.Span) (span.Span, error) {
	tweets, err := s.db.Tweets(ctx, candidates.IDs)
	var ids []int64
	for _, t := range tweets {
		if s.textBytes += len(t.Text); t.Live() && t.Original == 0 && s.query.Match(t.User, t.Text) {
			ids = append(ids, t.ID)
		}
	}
	return span.Of(ids, candidates.Floor), err
}
