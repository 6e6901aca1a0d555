package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/engagement"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// homeHints is how many of the newest entries of a reader's home are candidates.
const homeHints = 60

// ForYou returns a page of a user's ranked feed. The first page ranks the whole feed, and its
// cursor holds the rest. Every page is filtered when it is read.
func (d *Discovery) ForYou(ctx context.Context, user string, q Query) (Page, error) {
	limit, err := q.listSize()
	if err = cmp.Or(check.User(user), err); err != nil {
		return Page{}, err
	}
	h := &home{Feeds: d.Feeds, walk: &walk{Cursor: cursor.Cursor{Before: span.Top}}, ctx: ctx, user: user, first: q.Cursor == "", viewer: Viewer{ID: user, Mutes: true}}
	var order []cursor.Ranked
	if h.first {
		order, err = d.order(h)
	} else if order, err = cursor.ParseRanked(user, q.Cursor); err == nil {
		err = h.findCircle()
	}
	if err != nil {
		return Page{}, err
	}
	return d.rankedPage(ctx, h.viewer, order, limit)
}

// findCircle refreshes the log, and takes the viewer's circle from Redis if it is there.
func (h *home) findCircle() error {
	timeline, _, err := h.timeline(1)
	if timeline != nil {
		h.viewer.Circle = &timeline.Circle
	}
	return err
}

// hints returns the newest tweets of the home, and the originals of its newest retweets. It sets the viewer's circle.
func (h *home) hints(floor int64) ([]rank.Hint, error) {
	newest, err := h.next(homeHints)
	if err != nil {
		return nil, err
	}
	items, err := h.Tweets.Items(h.ctx, newest.Between(span.Top, floor).IDs)
	if err == nil {
		items, err = h.filterHome(items)
	}
	hints := make([]rank.Hint, len(items))
	for i, it := range items {
		if hints[i] = hintOf(it.Shown(), rank.Following); it.Of != nil {
			hints[i].Reason = rank.Network
		}
	}
	return hints, err
}

func hintOf(it *tweetcache.Item, reason rank.Reason) rank.Hint {
	return rank.Hint{ID: it.ID, At: writtenAt(it.ID), Author: rank.User{Key: uint64(it.Author().Hash), Name: it.User}, Reason: reason}
}

// order ranks the whole feed of a home's reader. The result holds only tweets that the reader sees, because
// the cursor reveals their ids.
func (d *Discovery) order(h *home) ([]cursor.Ranked, error) {
	hints, err := h.hints(engagement.Floor(d.Now()))
	if err != nil {
		return nil, err
	}
	graph, err := d.Engagement.Graph(h.ctx)
	if err != nil {
		return nil, err
	}
	ranked, err := d.candidates(h.ctx, h.viewer, graph, hints)
	if err == nil {
		ranked, err = d.recommendable(h.ctx, h.viewer, ranked)
	}
	rank.Spread(ranked)
	order := make([]cursor.Ranked, len(ranked))
	for i, c := range ranked {
		order[i] = cursor.Ranked{ID: c.ID, Reason: c.Reason}
	}
	return order, err
}

// rankedPage returns the first tweets of an order that the viewer sees now, and has neither liked nor retweeted.
func (d *Discovery) rankedPage(ctx context.Context, v Viewer, order []cursor.Ranked, limit int) (Page, error) {
	after := func(last *cursor.Ranked) []cursor.Ranked {
		if last == nil {
			return order
		}
		return order[slices.Index(order, *last)+1:]
	}
	items, resume, err := list[cursor.Ranked, tweetcache.Item]{
		next: func(last *cursor.Ranked, n int) ([]cursor.Ranked, error) {
			rest := after(last)
			return rest[:min(len(rest), n)], nil
		},
		filter: func(rows []cursor.Ranked) ([]*tweetcache.Item, error) { return d.filterRanked(ctx, v, rows) },
	}.gather(limit)
	page := Page{Items: items}
	if resume != nil {
		page.NextCursor = cursor.OfRanked(v.ID, after(resume))
	}
	return page, err
}

// filterRanked returns, at the index of each row, the row's completed tweet, or nil if that must not be
// shown.
func (d *Discovery) filterRanked(ctx context.Context, v Viewer, rows []cursor.Ranked) ([]*tweetcache.Item, error) {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	items, err := d.eligible(ctx, v, ids)
	if err == nil {
		err = d.Complete(ctx, v, items)
	}
	if err != nil {
		return nil, err
	}
	found, shown := tweetcache.ByID(items), make([]*tweetcache.Item, len(rows))
	for i, row := range rows {
		if it := found[row.ID]; it != nil && !it.State.Liked && it.State.Retweet == 0 {
			it.Reason, shown[i] = row.Reason.String(), it
		}
	}
	return shown, nil
}
