package write

import (
	"context"
	"errors"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/store"
)

// These bound one transaction of an import, and so how long it keeps other writes
// waiting. A tweet weighs its search terms and tweetWeight.
const (
	stepWeight          = 16_000
	stepWeightOneWriter = 6_000
	tweetWeight         = 3
	bytesPerWeight      = 256
	stepRelations       = 2000
	stepMarks           = 1000
	stepProfiles        = 500
)

// Result is what became of one imported row. If it is neither stored nor refused,
// it is a duplicate.
type Result struct {
	Stored, Deleted bool
	// Detached marks a reply or quote that is stored without its parent.
	Detached bool
	Refusal  error
}

// ImportPosts stores history, in steps, and then carries out the deletions among the
// rows. After an error, earlier steps stay stored.
func (w *Writer) ImportPosts(ctx context.Context, rows []*Post) ([]Result, error) {
	var posts []*Post
	var refs []store.Reference
	deleting := make([]Target, len(rows))
	for i, p := range rows {
		if deleting[i] = p.Deletes; p.Deletes.Text == "" {
			posts = append(posts, p)
		} else {
			refs = append(refs, p.Deletes.Reference)
		}
	}
	stored, err := w.storePosts(ctx, posts)
	if err != nil || len(refs) == 0 {
		return stored, err
	}
	// Most deletions in a stream are of tweets that it never held, so all are looked up at once.
	ids, err := w.db.Resolve(ctx, refs)
	results := make([]Result, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		if deleting[i].Text == "" {
			results[i], stored = stored[0], stored[1:]
			continue
		}
		if results[i].Refusal = check.NoTweet(deleting[i].Text); ids[0] != 0 {
			if err = w.delete(ctx, "", deleting[i].Text, true); err == nil {
				results[i] = Result{Deleted: true}
			} else if errors.Is(err, fault.NotFound) {
				err = nil
			}
		}
		ids = ids[1:]
	}
	return results, err
}

func (w *Writer) storePosts(ctx context.Context, posts []*Post) ([]Result, error) {
	limit := stepWeight
	if w.db.OneWriter() {
		limit = stepWeightOneWriter
	}
	results := make([]Result, 0, len(posts))
	for len(posts) > 0 {
		n := 0
		for weight := 0; n < len(posts) && weight < limit; n++ {
			p, c := posts[n], &posts[n].Content
			p.parse()
			p.imported, p.terms = true, search.Terms(c.Text)
			weight += tweetWeight + len(p.terms) + (len(c.Text)+len(c.Media)+len(c.Metadata))/bytesPerWeight
		}
		if err := w.transactAlone(ctx, commitGroup{posts: posts[:n]}.apply); err != nil {
			return nil, err
		}
		for _, p := range posts[:n] {
			results = append(results, Result{Stored: p.Stored, Detached: p.detached, Refusal: p.refusal})
			*p = Post{} // Frees its terms.
		}
		posts = posts[n:]
	}
	return results, nil
}

// ImportLinks stores relations in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportLinks(ctx context.Context, links []*Link) ([]Result, error) {
	return importSteps(ctx, w, links, stepRelations, func(t *txn, step []*Link) error {
		for _, l := range step {
			l.imported = true
		}
		return commitGroup{links: step}.apply(t)
	}, func(l *Link) Result { return Result{Stored: l.stored, Refusal: l.refusal} })
}

// ImportProfiles stores users and groups in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportProfiles(ctx context.Context, changes []*ProfileChange) ([]Result, error) {
	defer w.wakeJobs()
	for _, c := range changes {
		c.imported = true
	}
	return importSteps(ctx, w, changes, stepProfiles, (*txn).changeProfiles, func(c *ProfileChange) Result { return Result{Stored: c.Created, Refusal: c.refusal} })
}

// ImportMarkings stores likes and bookmarks in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportMarkings(ctx context.Context, markings []*Marking) ([]Result, error) {
	return importSteps(ctx, w, markings, stepMarks, func(t *txn, step []*Marking) error {
		for _, m := range step {
			m.imported, m.unchecked = true, true
		}
		if err := t.takeAsExternal(step); err != nil {
			return err
		}
		return commitGroup{markings: step}.apply(t)
	}, func(m *Marking) Result { return Result{Stored: m.stored, Refusal: m.refusal} })
}

// takeAsExternal reads an id that no tweet has as an external id, since a file of likes does not say whose ids it holds.
func (t *txn) takeAsExternal(markings []*Marking) error {
	ids := make([]int64, len(markings))
	for i, m := range markings {
		ids[i] = m.Target.ID
	}
	stored, err := t.Authors(t.ctx, ids)
	for _, m := range markings {
		if err == nil && m.Target.External == "" && stored[m.Target.ID] == nil {
			m.Target.Reference = store.Reference{External: m.Target.Text}
		}
	}
	return err
}

// importSteps applies rows in transactions of up to size.
func importSteps[Row any](ctx context.Context, w *Writer, rows []Row, size int, apply func(*txn, []Row) error, result func(Row) Result) ([]Result, error) {
	results := make([]Result, 0, len(rows))
	for step := range slices.Chunk(rows, size) {
		if err := w.transactAlone(ctx, func(t *txn) error { return apply(t, step) }); err != nil {
			return nil, err
		}
		for _, row := range step {
			results = append(results, result(row))
		}
	}
	return results, nil
}
