package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

const (
	defaultLimit = 20
	maxLimit     = 200
	// maxStride bounds the candidates loaded at once while a page is being filled.
	maxStride = 1000
)

// Query selects a page of a list.
type Query struct {
	// Limit is from 1 to 200. Zero means 20.
	Limit int
	// Cursor is the NextCursor of the page before. It remembers SinceID.
	Cursor string
	// SinceID keeps only tweets that are newer than a tweet id, or that were
	// published after a poll id was given out.
	SinceID string
}

func (q Query) limit() (int, error) {
	if q.Limit < 0 || q.Limit > maxLimit {
		return 0, fault.Invalid.New("limit must be from 1 to %d", maxLimit)
	}
	return cmp.Or(q.Limit, defaultLimit), nil
}

// Page is part of a list of tweets, newest first. It is short only at the end.
type Page struct {
	Tweets []Tweet
	// NextCursor is empty at the end.
	NextCursor string
	// PollID, on a home timeline, is the SinceID that gives all that comes later.
	PollID string

	items []item
}

// walk fills one page from a list of candidates.
type walk struct {
	cursor
	limit int
	// head is the log as the walk first saw it. As of then, the page is for ids
	// above after, and changes in (afterSeq, lastSeq].
	head                     changelog.Head
	after, afterSeq, lastSeq int64
}

func newWalk(q Query) (*walk, error) {
	limit, limitErr := q.limit()
	c, cursorErr := parseCursor(q.Cursor)
	lower, sinceErr := parseSince("since_id", q.SinceID)
	if q.SinceID != "" {
		c.since = lower
	}
	return &walk{cursor: c, limit: limit}, cmp.Or(limitErr, cursorErr, sinceErr)
}

// refresh brings the mirror up to date. The first call fixes the moment that
// the page shows.
func (w *walk) refresh(ctx context.Context, f *feed) (changelog.Head, error) {
	head, err := f.refresh(ctx)
	if err == nil && w.head.Seq == 0 {
		w.head, w.since = head, w.since.checked(head)
		w.after, w.afterSeq = w.since.bounds(head)
		if w.lastSeq = head.Seq; w.since.epoch == head.Epoch && w.began.epoch == head.Epoch {
			w.lastSeq = w.began.seq // All pages of a poll end where the next poll starts.
		}
	}
	return head, err
}

// fill loads candidates until it has a page and knows whether another follows.
// next returns about n of them, older than w.before; its floor must be lower.
func (s *Service) fill(ctx context.Context, w *walk, next func(n int) (span, error), keep func(item) bool) (Page, error) {
	var kept []item
	for n := w.limit + 1; ; n = min(2*n, maxStride) {
		candidates, err := next(n)
		if err != nil {
			return Page{}, err
		}
		items, err := s.items(ctx, candidates.between(w.before, w.after).ids)
		if err != nil {
			return Page{}, err
		}
		if kept == nil {
			kept = items[:0]
		}
		for _, it := range items {
			// What came after the page's moment is left to the next poll.
			if (w.afterSeq == 0 || it.seq > w.afterSeq) && it.seq <= w.lastSeq && keep(it) {
				kept = append(kept, it)
			}
		}
		if len(kept) > w.limit {
			kept = kept[:w.limit]
			w.before = int64(kept[w.limit-1].tweet.ID)
			return Page{Tweets: publicTweets(kept), NextCursor: w.String(), items: kept}, nil
		}
		if candidates.floor <= w.after {
			return Page{Tweets: publicTweets(kept), items: kept}, nil
		}
		w.before = candidates.floor + 1
	}
}
