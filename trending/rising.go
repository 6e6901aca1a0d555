package trending

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/bucket"
)

const (
	// risingCandidates is how many of a window's leading items by count are scored.
	risingCandidates = 4096
	// risingFactor is how many times its usual crowd an item needs.
	risingFactor = 2
	day          = 24 * 60
	// latelySpans is how many spans before the window say what is usual lately.
	latelySpans = 6
)

// baseline is the buckets of the spans that say what is usual.
type baseline struct {
	lately [][]*bucket.Bucket // the spans just before the window
	daily  [][]*bucket.Bucket // the same hours on each day before
	weekly []*bucket.Bucket   // and a week before
}

// rising scores the candidates of a window, and returns the first k that are rising.
func (r *reading) rising(ctx context.Context, s span, window []*bucket.Bucket, candidates []bucket.Total, k int) ([]bucket.Total, error) {
	base, err := r.baseline(ctx, span{s.start, min(s.end, r.minute+1)})
	if err != nil {
		return nil, err
	}
	var rising []bucket.Total
	for _, total := range candidates {
		if total.Lower < int64(r.engine.opts.RisingMinUsers) {
			break
		}
		observed := r.crowd(window, total.Item).people(total.Lower)
		if observed < float64(r.engine.opts.RisingMinUsers) {
			continue
		}
		if usual := r.usual(base, total.Item); observed >= risingFactor*usual {
			total.Score = (observed - usual) * (observed - usual) / (usual + 1)
			rising = append(rising, total)
		}
	}
	slices.SortFunc(rising, bucket.Compare)
	return rising[:min(k, len(rising))], nil
}

func (r *reading) baseline(ctx context.Context, window span) (base baseline, err error) {
	load := func(s span) (buckets []*bucket.Bucket) {
		if err == nil && s.kept(r.minute) {
			buckets, err = r.load(ctx, r.present(s.rounded(r.minute).cover(r.category, r.minute, true)), true)
		}
		return buckets
	}
	length := window.end - window.start
	for i := int64(1); i <= latelySpans; i++ {
		// A span in which the category had no events at all says nothing of an item.
		if buckets := load(span{window.start - i*length, window.end - i*length}); len(buckets) > 0 {
			base.lately = append(base.lately, buckets)
		}
	}
	for back := int64(day); back <= 7*day; back += day {
		if back < length {
			continue
		}
		if buckets := load(span{window.start - back, window.end - back}.inHours()); len(buckets) > 0 {
			if base.daily = append(base.daily, buckets); back == 7*day {
				base.weekly = buckets
			}
		}
	}
	return base, err
}

// usual is how many people an item would have in the window on an ordinary day.
func (r *reading) usual(base baseline, item string) float64 {
	mean := func(spans ...[]*bucket.Bucket) (people float64) {
		for _, buckets := range spans {
			people += r.peopleAtMost(buckets, item) / float64(len(spans))
		}
		return people
	}
	return max(mean(base.lately...), mean(base.daily...), mean(base.weekly))
}

// peopleAtMost goes by the upper bound, so that an item does not seem new only
// because earlier buckets had no room for it.
func (r *reading) peopleAtMost(buckets []*bucket.Bucket, item string) float64 {
	var count int64
	for _, b := range buckets {
		_, upper := b.Bounds(item)
		count += min(upper, bucket.MaxCount)
	}
	if count <= 0 {
		return 0
	}
	return r.crowd(buckets, item).people(count)
}
