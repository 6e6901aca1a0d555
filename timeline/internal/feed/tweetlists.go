package feed

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// filterTweets returns, at the index of each row, the row's tweet, or nil if the viewer does not see it.
func (f *Feeds) filterTweets(ctx context.Context, v Viewer, rows []store.Listed) ([]*tweetcache.Item, error) {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.Tweet
	}
	items, err := f.visible(ctx, v, ids)
	found, shown := tweetcache.ByID(items), make([]*tweetcache.Item, len(rows))
	for i, id := range ids {
		shown[i] = found[id]
	}
	return shown, err
}

// tweetList returns a page of a list of tweets.
func (f *Feeds) tweetList(ctx context.Context, v Viewer, q Query, start int64, source orderedSource) (Page, error) {
	items, next, err := gatherOrdered(q, start, source, func(rows []store.Listed) ([]*tweetcache.Item, error) { return f.filterTweets(ctx, v, rows) })
	if err != nil {
		return Page{}, err
	}
	return Page{Items: items, NextCursor: next}, f.Complete(ctx, v, items)
}

// Replies returns a page of the direct replies to a tweet, oldest first. They outlive the tweet.
func (f *Feeds) Replies(ctx context.Context, viewer, reference string, q Query) (Page, error) {
	ids, err := f.resolve(ctx, "id", reference)
	if err != nil || len(ids) == 0 {
		return Page{}, cmp.Or(err, check.NoTweet(reference))
	}
	parents, err := f.visible(ctx, Viewer{ID: viewer}, ids)
	if err != nil {
		return Page{}, err
	}
	parent, opened := ids[0], ""
	if len(parents) > 0 {
		parent, opened = parents[0].Shown().ID, parents[0].Shown().User
	}
	page, err := f.tweetList(ctx, Viewer{ID: viewer, Mutes: true, opened: opened}, q, 0, func(after int64, n int) ([]store.Listed, error) {
		return f.DB.Replies(ctx, parent, after, n)
	})
	if err == nil && len(parents) == 0 && len(page.Items) == 0 && q.Cursor == "" {
		return Page{}, check.NoTweet(reference)
	}
	return page, err
}

// Marked returns a page of the tweets that a user has liked or bookmarked, the last one first.
func (f *Feeds) Marked(ctx context.Context, viewer, user string, k store.MarkKind, q Query) (Page, error) {
	known, err := f.knows(ctx, viewer, user)
	if err == nil {
		_, err = f.Log.Refresh(ctx)
	}
	if err != nil {
		return Page{}, err
	}
	return f.tweetList(ctx, Viewer{ID: viewer}, q, span.Top, func(before int64, n int) ([]store.Listed, error) {
		if !known {
			return nil, nil
		}
		return f.DB.Marked(ctx, user, k, before, n)
	})
}
