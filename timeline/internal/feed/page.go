package feed

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

const (
	defaultLimit = 20
	// MaxLimit is the size of the largest page.
	MaxLimit = 200
	// maxStride bounds the candidates loaded at once while a page is being filled.
	maxStride = 1000
)

// Query is the part of timeline.Query that selects a page.
type Query struct {
	Limit           int
	Cursor, SinceID string
	Collapse        bool
}

// Size returns how many entries the page is to have.
func (q Query) Size() (int, error) {
	if q.Limit < 0 || q.Limit > MaxLimit {
		return 0, fault.Invalid.New("limit must be from 1 to %d", MaxLimit)
	}
	return cmp.Or(q.Limit, defaultLimit), nil
}

// listSize returns Size for a list that is not in the order of tweet ids, and therefore refuses a SinceID.
func (q Query) listSize() (int, error) {
	if q.SinceID != "" {
		return 0, fault.Invalid.New("since_id is only for lists of tweets that are newest first")
	}
	return q.Size()
}

// Page is part of a feed.
type Page struct {
	Items              []*tweetcache.Item
	NextCursor, PollID string
	Stale              bool
}

// walk is the progress of filling one page.
type walk struct {
	cursor.Cursor
	limit int
	// head is the state of the log when the walk began. The page takes only tweets whose ids are above after,
	// and whose changes are numbered in (afterSeq, lastSeq].
	head                     store.Head
	after, afterSeq, lastSeq int64
}

func newWalk(q Query) (*walk, error) {
	limit, limitErr := q.Size()
	c, cursorErr := cursor.Parse(q.Cursor)
	lower, sinceErr := cursor.ParseSince("since_id", q.SinceID)
	if q.SinceID != "" {
		c.Since = lower
	}
	return &walk{Cursor: c, limit: limit}, cmp.Or(limitErr, cursorErr, sinceErr)
}

// begin fixes the moment that the page shows. Later calls do nothing. head must be fresh.
func (w *walk) begin(head store.Head) {
	if w.head.Seq != 0 {
		return
	}
	w.head, w.Since = head, w.Since.Checked(head)
	w.after, w.afterSeq = w.Since.Bounds(head)
	if w.lastSeq = head.Seq; w.Since.Epoch == head.Epoch && w.Began.Epoch == head.Epoch {
		w.lastSeq = w.Began.Seq // All pages of a poll end where the next poll starts.
	}
}

// feedSpec holds what makes one feed differ from another.
type feedSpec struct {
	// source returns about n candidates older than the walk's Before, with a lower floor.
	source func(n int) (span.Span, error)
	// viewer is who the page is for. The source may change it.
	viewer *Viewer
	// filter, if set, takes the place of Filter, and must call it.
	filter func([]*tweetcache.Item) ([]*tweetcache.Item, error)
	// spent, if set, reports that the page has done enough work. The page then ends early, with a cursor.
	spent func() bool
}

// fill loads candidates until it has a page and knows whether another follows.
func (f *Feeds) fill(ctx context.Context, w *walk, r feedSpec) (page Page, err error) {
	if r.filter == nil {
		r.filter = func(items []*tweetcache.Item) ([]*tweetcache.Item, error) { return f.Filter(ctx, *r.viewer, items) }
	}
	for n := w.limit + 1; ; n = min(2*n, maxStride) {
		candidates, err := r.source(n)
		if err != nil {
			return Page{}, err
		}
		items, err := f.Tweets.Items(ctx, candidates.Between(w.Before, w.after).IDs)
		if err == nil {
			items, err = r.filter(items)
		}
		if err != nil {
			return Page{}, err
		}
		if page.Items == nil {
			page.Items = items[:0]
		}
		for _, it := range items {
			// What came after the page's moment is left to the next poll.
			if (w.afterSeq == 0 || it.Seq > w.afterSeq) && it.Seq <= w.lastSeq {
				page.Items = append(page.Items, it)
			}
		}
		if len(page.Items) > w.limit {
			w.Before = page.Items[w.limit-1].ID
			page.Items, page.NextCursor = page.Items[:w.limit], w.String()
			break
		}
		if candidates.Floor <= w.after {
			break
		}
		if w.Before = candidates.Floor + 1; r.spent != nil && r.spent() {
			page.NextCursor = w.String()
			break
		}
	}
	return page, f.Complete(ctx, *r.viewer, page.Items)
}
