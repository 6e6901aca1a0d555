package trending

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// lister makes the list for one request.
type lister struct {
	*bucketReader
	request request
	window  []bucket.ID // the buckets of the request's span that exist
	hidden  map[string]bool

	// copies has the window's whole buckets, once the list has needed them.
	copies      []*bucket.Bucket
	unionFailed bool
	// expected has what was predicted for each item that is rising.
	expected map[string]float64
}

// fill puts the items and their bounds into result.
func (l *lister) fill(ctx context.Context, result *Result) error {
	var ranking bucket.Ranking
	var err error
	switch l.request.By {
	case ByCount:
		ranking, err = l.rank(ctx, nil, l.request.K)
		result.MaxUnlisted = &ranking.Unlisted
	case ByDecay:
		ranking, err = l.rank(ctx, l.decayWeights(), l.request.K)
	case ByUsers: // This and rising rest on estimates of people, and so are never exact.
		ranking.Totals, err = l.byUsers(ctx)
	case ByRising:
		ranking.Totals, err = l.rising(ctx)
	}
	if err != nil {
		return err
	}
	descriptions, err := l.describe(ctx, ranking.Totals)
	if err != nil {
		return err
	}
	result.Exact, result.Items = ranking.Exact, make([]Item, len(ranking.Totals))
	for i, total := range ranking.Totals {
		item, d := &result.Items[i], &descriptions[i]
		*item = Item{Rank: i + 1, Item: total.Item, Key: total.Item, ApproxCount: total.Lower, MaxCount: total.Upper, Score: total.Score, Expected: l.expected[total.Item]}
		if l.request.Category == Hashtag {
			item.Item = "#" + cmp.Or(d.Spelling(), total.Item)
		}
		if l.request.By == ByUsers {
			item.Users = int64(total.Score)
		} else if d.Dropped*10 <= total.Lower {
			item.Users = distinctUsers(d, total)
		}
	}
	return nil
}

func (l *lister) decayWeights() []float64 {
	weights := make([]float64, len(l.window))
	for i, id := range l.window {
		weights[i] = decay(id, min(l.request.span.end-1, l.minute), l.request.HalfLife)
	}
	return weights
}

// rank returns the window's first k items by their weighted counts. weights has one for each bucket, or
// is nil to weigh all alike.
//
// The list is made by a union inside Redis. It is merged from copies of the buckets instead if Redis
// refuses the union, or if the union would be more work than copying, as it is for a very long list or
// when no items lead by much.
func (l *lister) rank(ctx context.Context, weights []float64, k int) (bucket.Ranking, error) {
	heads := make([]bucket.Head, len(l.window))
	for i, id := range l.window {
		heads[i] = l.Heads[id]
	}
	if len(heads) == 0 {
		return bucket.Ranking{Exact: true}, nil
	}
	if l.copies == nil && !l.unionFailed && bucket.UnionWork(heads, k) <= bucket.UnionLimit {
		ranking, marks, err := l.store().Union(ctx, l.window, weights, k, l.hidden)
		if l.unionFailed = err != nil; err == nil {
			for i, id := range l.window {
				l.checkHolds(id, &bucket.Head{Marks: marks[i]})
			}
			return ranking, nil
		}
	}
	return l.merge(ctx, weights, k)
}

// merge ranks as rank does, but always from copies of the buckets, which it loads if need be.
func (l *lister) merge(ctx context.Context, weights []float64, k int) (ranking bucket.Ranking, err error) {
	if l.copies == nil && len(l.window) > 0 {
		if l.copies, err = l.load(ctx, l.window); err != nil {
			return ranking, err
		}
	}
	return bucket.Merge(l.copies, weights, k, l.hidden), nil
}

// describe returns the users and spellings that some items have in the window.
func (l *lister) describe(ctx context.Context, totals []bucket.Total) ([]bucket.Description, error) {
	noted := slices.DeleteFunc(slices.Clone(l.window), func(id bucket.ID) bool { return l.Heads[id].NotesVersion == "" })
	if l.copies != nil || len(noted) == 0 || len(totals) == 0 {
		descriptions := make([]bucket.Description, len(totals))
		for i, total := range totals {
			descriptions[i] = describe(l.copies, total.Item)
		}
		return descriptions, nil
	}
	items := make([]string, len(totals))
	for i, total := range totals {
		items[i] = total.Item
	}
	return l.store().Describe(ctx, noted, items)
}

// describe returns the users and the spelling that an item has in some copies of buckets.
func describe(buckets []*bucket.Bucket, item string) (d bucket.Description) {
	hash := sketch.Hash([]byte(item))
	for _, b := range buckets {
		d.Add(b.Notes, hash)
	}
	return d
}
