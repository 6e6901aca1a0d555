package write

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// recountSome takes one step of a job. Of the job's next tweets, it adds to the trends those that have become
// public, and takes out those that no longer are.
//
// A tweet can depend on several accounts, whose jobs may run at once. Each job reaches the tweet after its
// own account has changed, and holds the lock of the tweet's author. The last job to reach the tweet
// therefore sees every change.
func (w *Writer) recountSome(ctx context.Context, job store.Job) error {
	own, err := w.db.TweetsBy(ctx, job.Account, store.Without{}, job.Below, 0, DeleteStep)
	if err != nil {
		return err
	}
	dependents, err := w.db.Dependents(ctx, job.Account, job.Below, DeleteStep)
	if err != nil {
		return err
	}
	next := span.Merge(job.Below, DeleteStep, own, dependents)
	return w.withAuthorsLocked(ctx, next.IDs, func(t *txn, tweets []*store.Tweet) error {
		if err := t.recountTrends(slices.DeleteFunc(tweets, func(tweet *store.Tweet) bool { return !tweet.Live() })); err != nil {
			return err
		}
		if next.Floor == 0 {
			return t.AdvanceJob(t.ctx, job, 0)
		}
		return t.AdvanceJob(t.ctx, job, next.Floor+1)
	})
}

func (t *txn) recountTrends(tweets []*store.Tweet) error {
	known := newKnownTweets()
	for _, tweet := range tweets {
		known.add(tweet)
	}
	if err := known.loadWithOriginals(t, nil); err != nil {
		return err
	}
	keepers := map[string]bool{}
	for _, tweet := range known.byID {
		for _, g := range tweet.Gates() {
			keepers[g.Keeper] = true
		}
	}
	accounts, err := t.Accounts(t.ctx, slices.Collect(maps.Keys(keepers)))
	if err != nil {
		return err
	}
	tagsOf, err := t.countedTags(tweets)
	if err != nil {
		return err
	}
	var leaving, entering []*store.Tweet
	var counted []countable
	for _, tweet := range tweets {
		original := known.byID[tweet.Original]
		switch public := isPublic(gatesOf(tweet, original), func(key string) *store.Account { return new(accounts[key]) }); {
		case !public && !tweet.Uncounted:
			leaving = append(leaving, tweet)
		case public && tweet.Uncounted:
			entering, counted = append(entering, tweet), append(counted, countable{tweet, original, tagsOf(tweet)})
		}
	}
	var moved []int64
	for _, tweet := range slices.Concat(leaving, entering) {
		if tweet.Original == 0 {
			moved = append(moved, tweet.ID)
		}
	}
	t.logRecounted(moved)
	return cmp.Or(t.retractTags(leaving, tagsOf), t.SetUncounted(t.ctx, leaving, true), t.countInTrends(counted), t.SetUncounted(t.ctx, entering, false))
}

// gatesOf returns a tweet's gates, and those of its original unless that is nil.
func gatesOf(tweet, original *store.Tweet) []store.Gate {
	if original == nil {
		return tweet.Gates()
	}
	return append(tweet.Gates(), original.Gates()...)
}

func isPublic(stored []store.Gate, account func(key string) *store.Account) bool {
	gates := make([]privacy.Gate, len(stored))
	for i, g := range stored {
		gates[i] = privacy.NewGate(g, 0, 0, account(g.Keeper))
	}
	return privacy.Public(gates)
}
