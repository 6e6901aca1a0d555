package timeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/search"
)

const (
	// maxSearchLists is how many of a query's tokens are looked up in the index.
	// The rest are checked against the text.
	maxSearchLists = 6
	// sampleDepth is how far down a list is read to judge how dense it is.
	sampleDepth = 200
)

// Search returns a page of the tweets that match every term of text, without
// retweets. A term is a word, a "quoted phrase", a #tag, from:user or -word.
func (s *Service) Search(ctx context.Context, text string, q Query) (Page, error) {
	parsed, parseErr := search.Parse(text)
	w, err := newWalk(q)
	if err = cmp.Or(parseErr, err); err != nil {
		return Page{}, err
	}
	var lists []idList
	if parsed.From != "" {
		if err := checkUserIn("q: from", parsed.From); err != nil {
			return Page{}, err
		}
		lists = append(lists, idList{"tl_tweets", "deleted_at = 0 AND user_id", parsed.From})
	}
	for _, term := range hashTokens(parsed.Tokens[:min(len(parsed.Tokens), maxSearchLists)]) {
		lists = append(lists, idList{"tl_terms", "term", term})
	}
	if _, err := w.refresh(ctx, s.feed); err != nil {
		return Page{}, err
	}
	if err := s.read.sparsestFirst(ctx, lists, w.before); err != nil {
		return Page{}, err
	}
	return s.fill(ctx, w, func(n int) (span, error) {
		ids, err := column[int64](ctx, s.read, intersect(lists, w.before, w.after, n+1))
		return spanOf(ids, w.after, n), err
	}, func(it item) bool { return it.of == nil && parsed.Match(it.tweet.UserID, it.tweet.Text) })
}

// idList is an index range of tweet ids: those of a term, or of an author.
type idList struct {
	table, column string
	value         any
}

// sparsestFirst moves to the front the list that reaches furthest back in its
// first sampleDepth entries. Walking that one costs the least.
func (st store) sparsestFirst(ctx context.Context, lists []idList, before int64) error {
	if len(lists) == 1 {
		return nil
	}
	reach := make([]int64, len(lists))
	for i, l := range lists {
		text := fmt.Sprintf(`SELECT id FROM %s WHERE %s = $1 AND id < $2 ORDER BY id DESC LIMIT 1 OFFSET %d`, l.table, l.column, sampleDepth)
		if err := st.one(ctx, query(text, l.value, before), &reach[i]); err != nil {
			return err
		}
		if reach[i] == 0 { // Short enough.
			reach = reach[:i+1]
			break
		}
	}
	best := slices.Index(reach, slices.Min(reach))
	lists[0], lists[best] = lists[best], lists[0]
	return nil
}

// intersect walks the first list, newest first, and probes the others. Scalar
// subqueries leave a planner no other way to do it.
func intersect(lists []idList, before, after int64, limit int) statement {
	var text strings.Builder
	args := []any{before, after, limit, lists[0].value}
	fmt.Fprintf(&text, `SELECT id FROM %s a WHERE %s = $4 AND id < $1 AND id > $2`, lists[0].table, lists[0].column)
	for _, l := range lists[1:] {
		args = append(args, l.value)
		fmt.Fprintf(&text, ` AND (SELECT 1 FROM %s WHERE %s = $%d AND id = a.id) IS NOT NULL`, l.table, l.column, len(args))
	}
	return query(text.String()+` ORDER BY id DESC LIMIT $3`, args...)
}
