package timeline

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// newestOfEach selects (author, id) for each author's newest $3 tweets with ids
// between $1 and $2.
func (st store) newestOfEach() string {
	const newest = `SELECT id FROM tl_tweets WHERE user_id = v.author AND deleted_at = 0 AND id < $1 AND id > $2 ORDER BY id DESC LIMIT $3`
	if st.postgres {
		return `SELECT v.author, t.id FROM v CROSS JOIN LATERAL (` + newest + `) t`
	}
	return `SELECT v.author, t.id FROM v CROSS JOIN tl_tweets t WHERE t.id IN (` + newest + `)`
}

// pull returns the newest n tweets of authors between two ids, from SQL.
//
// Asking each author for n would read n times as many index entries as there are
// authors. So it first asks each for a few, and then goes back only to those all
// of whose few made the cut, and only as far as the cut.
func (st store) pull(ctx context.Context, authors []string, before, after int64, n int) (span, error) {
	few := min(n+1, 2+2*n/max(len(authors), 1))
	text := st.newestOfEach() + ` ORDER BY t.id DESC LIMIT $4`
	var author string
	var id int64
	var ids []int64
	var prolific []string
	taken := map[string]int{}
	err := st.each(ctx, query(text, before, after, few, n+1).over("author", authors), func() {
		ids = append(ids, id)
		if taken[author]++; taken[author] == few {
			prolific = append(prolific, author)
		}
	}, &author, &id)
	rough := spanOf(ids, after, n)
	if err != nil || few > n {
		return rough, err
	}
	ids = nil
	err = st.each(ctx, query(text, before, rough.floor, n+1, n+1).over("author", prolific), func() { ids = append(ids, id) }, &author, &id)
	return merge(before, n, rough, spanOf(ids, rough.floor, n)), err
}

// recent returns the newest tweets of each of the pulled authors.
func (s *Service) recent(ctx context.Context, authors []string) ([]span, error) {
	spans, missing, at := s.mirror.findAuthors(authors)
	if len(missing) == 0 {
		return spans, nil
	}
	lists := map[string][]int64{}
	var author string
	var id int64
	err := s.read.each(ctx, query(s.read.newestOfEach(), top, 0, s.opts.Length+1).over("author", missing),
		func() { lists[author] = append(lists[author], id) }, &author, &id)
	if err != nil {
		return nil, err
	}
	for _, author := range missing {
		slices.SortFunc(lists[author], newestFirst)
		loaded := spanOf(lists[author], 0, s.opts.Length)
		s.mirror.keepAuthor(at, author, loaded)
		spans = append(spans, loaded)
	}
	return spans, nil
}

func (m *mirror) findAuthors(authors []string) (spans []span, missing []string, at changelog.Head) {
	spans = make([]span, 0, len(authors))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, author := range authors {
		if s, found := m.authors.Get(author); found {
			spans = append(spans, s)
		} else {
			missing = append(missing, author)
		}
	}
	return spans, missing, m.head
}

func (m *mirror) keepAuthor(at changelog.Head, author string, loaded span) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.follows(at.Epoch, at.Seq) {
		return
	}
	m.authors.Put(author, loaded)
	for _, c := range m.tail.After(at.Seq) {
		if c.User == author {
			m.applyToAuthor(c)
		}
	}
}
