package feed

import (
	"cmp"

	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxSkipped is how many hidden entries a page of anything but a home looks past. It then
// ends short, with a cursor.
const maxSkipped = 10_000

// list is a list whose order is not newest tweet first. Row is the type of an entry in SQL, and Shown is the
// type of an entry on a page.
type list[Row, Shown any] struct {
	// next returns the n rows that follow last, or the first n rows if last is nil.
	next func(last *Row, n int) ([]Row, error)
	// filter returns, at the index of each row, what to show for that row, or nil to leave it out.
	filter func([]Row) ([]*Shown, error)
}

// gather returns a page of up to limit entries. If more may follow, it also returns the
// row after which they start.
func (l list[Row, Shown]) gather(limit int) (page []*Shown, resume *Row, err error) {
	var last, lastKept *Row
	for n, skipped := limit+1, 0; skipped < maxSkipped; n = min(2*n, maxStride) {
		rows, err := l.next(last, n)
		if err != nil {
			return nil, nil, err
		}
		shown, err := l.filter(rows)
		if err != nil {
			return nil, nil, err
		}
		for i, entry := range shown {
			switch last = &rows[i]; {
			case entry == nil:
				skipped++
			case len(page) == limit:
				return page, lastKept, nil
			default:
				page, lastKept = append(page, entry), last
			}
		}
		if len(rows) < n {
			return page, nil, nil
		}
	}
	return page, last, nil
}

// orderedSource reads rows that are sorted by a number. It returns the n rows that follow from.
type orderedSource func(from int64, n int) ([]store.Listed, error)

// gatherOrdered returns a page of an orderedSource, and the cursor of the next page. The first page follows
// start.
func gatherOrdered[Shown any](q Query, start int64, source orderedSource, filter func([]store.Listed) ([]*Shown, error)) (page []*Shown, next string, err error) {
	limit, limitErr := q.listSize()
	from, cursorErr := cursor.ParseOrder(q.Cursor, start)
	if err := cmp.Or(limitErr, cursorErr); err != nil {
		return nil, "", err
	}
	page, resume, err := list[store.Listed, Shown]{filter: filter, next: func(last *store.Listed, n int) ([]store.Listed, error) {
		if last != nil {
			from = last.Order
		}
		return source(from, n)
	}}.gather(limit)
	if resume != nil {
		next = cursor.AfterOrder(resume.Order)
	}
	return page, next, err
}
