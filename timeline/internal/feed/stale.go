package feed

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// staleHome makes a page without SQL, from the timeline in Redis and those of its tweets that this instance
// has in memory. The page obeys every change that the instance has seen. ok is true only if StaleHomes is
// set, SQL is down, and there is something to show.
func (f *Feeds) staleHome(ctx context.Context, user string, q Query) (page Page, ok bool) {
	if !f.StaleHomes || !f.Log.Unreachable() {
		return Page{}, false
	}
	w, err := newWalk(q)
	if err != nil || w.Since != (walk{}).Since { // A poll that missed a tweet would never get it.
		return Page{}, false
	}
	cached := &homecache.Page{User: user, Before: w.Before, N: f.Length}
	f.Cache.Read(ctx, []*homecache.Page{cached})
	// A timeline that is ahead of the tail shows that the instance has missed changes, which may hide tweets.
	if cached.Through() > f.Log.Head().Seq {
		return Page{}, false
	}
	changes := f.pendingFor(user, &cached.Timeline)
	if changes.state != usable {
		return Page{}, false
	}
	v := Viewer{ID: user, Mutes: true, Circle: &cached.Circle}
	sources := append(f.Authors.InMemory(cached.Pulled, v.Circle, w.Before, f.Length), cached.Span, changes.posted)
	page.Items = slices.DeleteFunc(f.visibleInMemory(ctx, v, span.Merge(w.Before, f.Length, sources...).IDs),
		func(it *tweetcache.Item) bool { return !v.Circle.Receives(it.Source, it.Ties()) })
	if len(page.Items) > w.limit {
		w.Before = page.Items[w.limit-1].ID
		page.Items, page.NextCursor = page.Items[:w.limit], w.String()
	}
	for _, it := range page.Items {
		shown := it.Shown()
		if quotes := f.visibleInMemory(ctx, v, []int64{shown.QuoteOf}); len(quotes) > 0 {
			shown.Quote = quotes[0]
		}
	}
	page.Stale = true
	return page, len(page.Items) > 0
}

// visibleInMemory returns the live tweets among ids that are in memory and that a viewer sees.
func (f *Feeds) visibleInMemory(ctx context.Context, v Viewer, ids []int64) []*tweetcache.Item {
	items, _ := f.Filter(ctx, v, f.Tweets.InMemory(ctx, ids)) // With a Circle it asks SQL nothing, and cannot fail.
	return items
}
