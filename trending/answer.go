package trending

import (
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/platform/wire"
)

// answer builds the answer to a resolved query, unless the last one still holds.
func (e *Engine) answer(ctx context.Context, c *caches, q Query, s span, minute int64, last *answer) (*answer, error) {
	blocklist, err := e.currentBlocklist(ctx)
	if err != nil {
		return nil, err
	}
	r, err := e.newBucketReader(ctx, c, q.Category, minute)
	if err != nil {
		return nil, err
	}
	ids := r.present(s.cover(q.Category, minute, q.By != ByDecay))
	sources := ids
	if q.By == ByRising {
		sources = r.present(bucket.Readable(q.Category, minute))
	}
	digest := xxh3.New()
	fmt.Fprint(digest, minute, blocklist.Version, r.rebuilding(), r.Stalled)
	for _, id := range sources {
		_, _ = digest.WriteString(r.Heads[id].Version + ",")
	}
	a := &answer{minute: minute, asOf: r.asOf, sources: digest.Sum64()}
	if last != nil && last.sources == a.sources && !last.result.Rebuilding {
		a.result = last.result
		return a, nil
	}

	a.result = &Result{Category: q.Category, By: q.By, Start: bucket.Time(s.start), End: bucket.Time(s.end), Items: []Item{}}
	if q.Window != 0 {
		a.result.Window = wire.FormatDuration(q.Window)
	}
	if err := r.fill(ctx, a.result, q, s, ids, blocklist.Items[q.Category]); err != nil {
		return nil, err
	}
	a.result.Rebuilding, a.result.Stale = r.rebuilding(), r.Stalled
	a.result.Exact = a.result.Exact && !a.result.Rebuilding && !a.result.Stale
	var width int64
	for _, item := range a.result.Items {
		width = max(width, item.MaxCount-item.ApproxCount)
	}
	e.boundWidth.Store(width)
	return a, nil
}

// fill ranks the items of some buckets into result.
func (r *bucketReader) fill(ctx context.Context, result *Result, q Query, s span, ids []bucket.ID, hidden map[string]bool) error {
	weights := make([]float64, len(ids))
	for i, id := range ids {
		if weights[i] = 1; q.By == ByDecay {
			weights[i] = decay(id, min(s.end-1, r.minute), q.HalfLife)
		}
	}
	k := q.K
	if q.By == ByRising {
		k = risingCandidates
	}
	ranking, buckets, err := r.rank(ctx, ids, weights, k, hidden)
	if err == nil && q.By == ByRising {
		ranking.Totals, err = r.rising(ctx, s, buckets, ranking.Totals, q.K)
	}
	if err != nil {
		return err
	}

	tight := true
	for i, total := range ranking.Totals {
		item := Item{Rank: i + 1, Item: total.Item, Key: total.Item, ApproxCount: total.Lower, MaxCount: total.Upper, Score: total.Score}
		stats := r.userStats(buckets, total.Item)
		if q.Category == Hashtag {
			item.Item = "#" + stats.spelling
		}
		if stats.missing*10 <= total.Lower {
			item.Users = min(stats.users, total.Upper)
		}
		result.Items, tight = append(result.Items, item), tight && total.Lower == total.Upper
	}
	switch result.Exact = tight && ranking.UnlistedInexact == 0; q.By {
	case ByRising: // It rests on estimates of people.
		result.Exact = false
	case ByCount:
		result.MaxUnlisted = &ranking.Unlisted
		if tight && len(result.Items) == k {
			// An unlisted item that tied might belong before the last, unless an exact count chose them.
			last := result.Items[k-1].ApproxCount
			result.Exact = last > ranking.UnlistedInexact || (last == ranking.UnlistedInexact && len(buckets) == 1 && buckets[0].Corrected)
		}
	}
	return nil
}

// rank returns the first k items of some buckets, and the buckets with at least their notes.
func (r *bucketReader) rank(ctx context.Context, ids []bucket.ID, weights []float64, k int, hidden map[string]bool) (bucket.Ranking, []*bucket.Bucket, error) {
	heads, members, exact := make([]bucket.Head, len(ids)), 0, true
	for i, id := range ids {
		heads[i] = r.Heads[id]
		members, exact = members+heads[i].Size, exact && heads[i].Exact()
	}
	const longestUnion = 256 // Each item that it returns costs the script a few calls.
	if len(ids) > 0 && exact && members <= r.engine.opts.Capacity && k+len(hidden) <= longestUnion &&
		slices.Min(weights) > 0 && r.engine.builds.unions.Allow() {
		// It fails when a flush gets in first, or Redis is full. The copies serve then too.
		if ranking, err := r.engine.in.Store.Union(ctx, ids, heads, weights, k+len(hidden)+1); err == nil {
			buckets, err := r.load(ctx, ids, false)
			return ranking.Without(hidden, k), buckets, err
		}
	}

	buckets, err := r.load(ctx, ids, true)
	if err != nil {
		return bucket.Ranking{}, nil, err
	}
	sum := bucket.NewSum(members / 4)
	for i, b := range buckets {
		sum.Add(b, weights[i])
	}
	return sum.Top(k, hidden), buckets, nil
}
