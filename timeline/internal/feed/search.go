package feed

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/span"
)

// Search returns a page of the tweets that match text. The page may be short, and
// still have a cursor.
func (f *Feeds) Search(ctx context.Context, viewer, text string, q Query) (Page, error) {
	query, parseErr := search.Parse(text)
	w, err := newWalk(q)
	if err = cmp.Or(parseErr, err); err != nil {
		return Page{}, err
	}
	head, err := f.Log.Refresh(ctx)
	if err != nil {
		return Page{}, err
	}
	w.begin(head)
	w.Before, w.after = min(w.Before, query.Before), max(w.after, query.After)
	s, err := f.Index.Start(ctx, query, head, w.Before, w.after)
	if err != nil {
		return Page{}, err
	}
	defer s.Close()
	return f.fill(ctx, w, feedSpec{viewer: &Viewer{ID: viewer, Mutes: true},
		source: func(n int) (span.Span, error) { return s.Next(ctx, w.Before, w.after, n) }, spent: s.Spent})
}
