package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// Lookup returns the live tweets that references name, in order. An error about one
// of them names field.
func (f *Feeds) Lookup(ctx context.Context, field string, references []string) ([]tweetcache.Item, error) {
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
	if _, err := f.Log.Refresh(ctx); err != nil {
		return nil, err
	}
	return f.Tweets.Items(ctx, slices.DeleteFunc(ids, func(id int64) bool { return id <= 0 }))
}
