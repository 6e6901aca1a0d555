package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// maxThread is how many of a tweet's nearest ancestors Thread looks at.
const maxThread = 200

// Lookup returns the live tweets that references name and a viewer sees, in order. An
// error about one of them names field.
func (f *Feeds) Lookup(ctx context.Context, viewer, field string, references []string) ([]*tweetcache.Item, error) {
	ids, err := f.resolve(ctx, field, references...)
	if err != nil {
		return nil, err
	}
	return f.visibleAndComplete(ctx, Viewer{ID: viewer}, ids)
}

// Find returns the one tweet that a reference names, without completing it. A tweet that the viewer cannot
// see is refused in the same way as one that does not exist.
func (f *Feeds) Find(ctx context.Context, viewer, field, reference string) (*tweetcache.Item, error) {
	ids, err := f.resolve(ctx, field, reference)
	if err != nil {
		return nil, err
	}
	items, err := f.visible(ctx, Viewer{ID: viewer}, ids)
	if len(items) == 0 {
		return nil, cmp.Or(err, check.NoTweet(reference))
	}
	return items[0], nil
}

// resolve returns the ids that references may name, and brings the caches up to date.
func (f *Feeds) resolve(ctx context.Context, field string, references ...string) ([]int64, error) {
	parsed := make([]store.Reference, len(references))
	for i, text := range references {
		var err error
		if parsed[i], err = check.Reference(field, text); err != nil {
			return nil, err
		}
	}
	ids, err := f.DB.Resolve(ctx, parsed)
	if err != nil {
		return nil, err
	}
	_, err = f.Log.Refresh(ctx)
	return slices.DeleteFunc(ids, func(id int64) bool { return id <= 0 }), err
}

// Thread returns the tweets that a tweet replies under, oldest first, without the deleted.
func (f *Feeds) Thread(ctx context.Context, viewer, reference string) ([]*tweetcache.Item, error) {
	it, err := f.Find(ctx, viewer, "id", reference)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for e := it.Shown().Entry; e != nil && e.ReplyTo != 0 && len(ids) < maxThread && !slices.Contains(ids, e.ReplyTo); {
		parents, err := f.Tweets.Get(ctx, []int64{e.ReplyTo})
		if err != nil {
			return nil, err
		}
		ids, e = append(ids, e.ReplyTo), parents[0]
	}
	slices.Reverse(ids)
	return f.visibleAndComplete(ctx, Viewer{ID: viewer}, ids)
}

// visibleAndComplete returns the live tweets among ids that a viewer sees, in order and ready to be sent.
func (f *Feeds) visibleAndComplete(ctx context.Context, v Viewer, ids []int64) ([]*tweetcache.Item, error) {
	items, err := f.visible(ctx, v, ids)
	if err != nil {
		return nil, err
	}
	return items, f.Complete(ctx, v, items)
}
