package search

import (
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/store"
)

// Update holds the terms to remove and to add, to turn what the first release indexed for a text into its
// present terms.
type Update struct{ removed, added []int64 }

// UpdateOf returns the update for a text.
func UpdateOf(text string) Update {
	stored, wanted := termsOf(eachOutdatedToken(text)), Terms(text)
	slices.Sort(stored)
	slices.Sort(wanted)
	return Update{removed: without(stored, wanted), added: without(wanted, stored)}
}

// Size returns how many postings the update writes.
func (u Update) Size() int { return len(u.removed) + len(u.added) }

// without returns the terms of one sorted list that another lacks, each once.
func without(terms, others []int64) []int64 {
	return slices.DeleteFunc(slices.Compact(slices.Clone(terms)), func(term int64) bool {
		_, found := slices.BinarySearch(others, term)
		return found
	})
}

// possibleTerms returns every term that the index may hold for a text, reindexed or not.
func possibleTerms(text string) []int64 {
	if !store.MayBeOutdated(text) {
		return Terms(text)
	}
	return append(Terms(text), termsOf(eachOutdatedToken(text))...)
}

// Reindex applies updates, by tweet id, to those of the tweets that are still outdated. It
// returns the live ones among them, and none of them is outdated afterwards.
//
// The consumer is held off meanwhile. So a tweet is either seen here to be deleted, or
// has its terms removed by the consumer after this transaction.
func Reindex(ctx context.Context, tx *store.Tx, updates map[int64]Update) ([]*store.Tweet, error) {
	if err := tx.HoldConsumer(ctx, consumerName); err != nil {
		return nil, err
	}
	ids, err := tx.TakeOutdated(ctx, slices.Collect(maps.Keys(updates)))
	if err != nil {
		return nil, err
	}
	tweets, err := tx.Tweets(ctx, ids)
	if err != nil {
		return nil, err
	}
	tweets = slices.DeleteFunc(tweets, func(t *store.Tweet) bool { return !t.Live() })
	var removed, added Postings
	for _, t := range tweets {
		removed.Add(t.ID, updates[t.ID].removed)
		added.Add(t.ID, updates[t.ID].added)
	}
	if err := removeAll(ctx, tx, removed); err != nil {
		return nil, err
	}
	return tweets, tx.InsertBlocks(ctx, added.Blocks())
}
