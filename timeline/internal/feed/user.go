package feed

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// User returns a page of those of a user's own tweets and retweets that a viewer sees.
func (f *Feeds) User(ctx context.Context, viewer, user string, q Query) (Page, error) {
	if err := check.User(user); err != nil {
		return Page{}, err
	}
	return f.tweetsBy(ctx, Viewer{ID: viewer, Mutes: true, opened: user}, user, q)
}

// tweetsBy returns a page of the tweets of a user or a group.
func (f *Feeds) tweetsBy(ctx context.Context, v Viewer, key string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err != nil {
		return Page{}, err
	}
	head, err := f.Log.Refresh(ctx)
	if err != nil {
		return Page{}, err
	}
	w.begin(head)
	account, err := f.Accounts.One(ctx, key)
	if err != nil {
		return Page{}, err
	}
	circle, err := f.circle(ctx, v, accountsToAsk{key: true})
	if err != nil {
		return Page{}, err
	}
	// The filter would leave these out too, but only after loading them all.
	if !circle.Sees(account.Gate(), nil) {
		return Page{}, nil
	}
	without := store.Without{FollowersOnly: circle != nil && !store.IsGroup(key) && !circle.Followed.Has(account.Hash)}
	loaded, db := 0, f.DB.AsOf(head)
	return f.fill(ctx, w, feedSpec{
		viewer: &v,
		source: func(n int) (span.Span, error) {
			loaded += n
			return db.TweetsBy(ctx, key, without, w.Before, w.after, n)
		},
		spent: func() bool { return loaded >= maxSkipped },
	})
}
