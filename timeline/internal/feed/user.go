package feed

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/span"
)

// User returns a page of a user's own tweets and retweets.
func (f *Feeds) User(ctx context.Context, user string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err = cmp.Or(check.User(user), err); err != nil {
		return Page{}, err
	}
	head, err := f.Log.Refresh(ctx)
	if err != nil {
		return Page{}, err
	}
	w.begin(head)
	return f.fill(ctx, w, recipe{source: func(n int) (span.Span, error) { return f.DB.TweetsBy(ctx, user, true, w.Before, w.after, n) }})
}
