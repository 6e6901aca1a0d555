package feed

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Author returns a user's profile, no older than the version that a write has just seen.
// It goes to the log only if the cache is behind that. The profile is never nil.
func (f *Feeds) Author(ctx context.Context, user string, version int64) (*store.Profile, error) {
	if version == 0 {
		return &store.Profile{Key: user}, nil
	}
	a, err := f.Accounts.One(ctx, user)
	if err == nil && a.Version != version {
		if _, err = f.Log.Refresh(ctx); err == nil {
			a, err = f.Accounts.One(ctx, user)
		}
	}
	if err != nil {
		return &store.Profile{Key: user}, err
	}
	return &a.Profile, nil
}

// Posted completes the rows that a write has returned: a tweet, and its original or nil.
// If the write only repeated an earlier one, it returns nil when the user can no longer see
// that original. A write that has just been stored must not be answered as if it had failed.
func (f *Feeds) Posted(ctx context.Context, user string, tweet, original *store.Tweet, repeated bool) (*tweetcache.Item, error) {
	if _, err := f.Log.Refresh(ctx); err != nil {
		return nil, err
	}
	var originals []*tweetcache.Entry
	if original != nil {
		originals = append(originals, f.Tweets.NewEntry(original))
	}
	items, err := f.Tweets.Assemble(ctx, []*tweetcache.Entry{f.Tweets.NewEntry(tweet)}, originals)
	if err != nil {
		return nil, err
	}
	v := Viewer{ID: user}
	if original != nil && repeated {
		if seen, err := f.Filter(ctx, v, []*tweetcache.Item{items[0].Of}); len(seen) == 0 {
			return nil, err
		}
	}
	if err := f.Complete(ctx, v, items); err != nil {
		return nil, err
	}
	return items[0], nil
}
