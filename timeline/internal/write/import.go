package write

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/hashtag"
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
)

// Result is what became of one imported row. If it is neither stored nor refused,
// it is a duplicate.
type Result struct {
	Stored  bool
	Refusal error
}

// ImportPosts stores history, in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportPosts(ctx context.Context, posts []*Post) ([]Result, error) {
	limit := stepWeight
	if w.db.OneWriter() {
		limit = stepWeightOneWriter
	}
	results := make([]Result, 0, len(posts))
	for len(posts) > 0 {
		n := 0
		for weight := 0; n < len(posts) && weight < limit; n++ {
			p, c := posts[n], &posts[n].Content
			p.imported, p.tags, p.terms = true, hashtag.Extract(c.Text), search.Terms(c.Text)
			weight += tweetWeight + len(p.terms) + (len(c.Text)+len(c.Media)+len(c.Metadata))/bytesPerWeight
		}
		if err := w.alone(ctx, group{posts: posts[:n]}.apply); err != nil {
			return nil, err
		}
		for _, p := range posts[:n] {
			results = append(results, Result{p.Stored, p.refusal})
			*p = Post{} // Frees its terms.
		}
		posts = posts[n:]
	}
	return results, nil
}

// ImportRelations is ImportPosts for relations.
func (w *Writer) ImportRelations(ctx context.Context, k store.Kind, pairs []store.Pair) ([]Result, error) {
	results := make([]Result, 0, len(pairs))
	for step := range slices.Chunk(pairs, stepRelations) {
		var g group
		for _, p := range step {
			g.relations = append(g.relations, &relation{Pair: p, kind: k, on: true})
		}
		if err := w.alone(ctx, g.apply); err != nil {
			return nil, err
		}
		for _, r := range g.relations {
			results = append(results, Result{r.stored, r.refusal})
		}
	}
	return results, nil
}
