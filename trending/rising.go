package trending

import (
	"context"
	"math"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
)

const (
	// risingCandidates is how many of a window's leading items by count are scored.
	risingCandidates = 4096
	// risingFactor is how many times its usual crowd an item needs.
	risingFactor = 2
	// habitSlack is how many hours earlier or later than yesterday a habit may come.
	habitSlack = 2
	day        = 24 * bucket.Hour
)

// stretch is the buckets of a span that is compared with the window.
type stretch struct {
	buckets []*bucket.Bucket
	// share is the window's length over the stretch's.
	share float64
}

// baseline is the stretches that say what is usual. One in which the category
// had no events at all says nothing, and is left out of the means.
type baseline struct {
	habits  [][]stretch // for each earlier day, those around the window's time of day
	lately  []stretch   // the day before the window
	justNow []stretch   // for a window under an hour, the six before it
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
		if usual := r.usual(base, total.Item, observed/risingFactor); observed >= risingFactor*usual {
			total.Score = (observed - usual) * (observed - usual) / (usual + 1)
			rising = append(rising, total)
		}
	}
	slices.SortFunc(rising, bucket.Compare)
	return rising[:min(k, len(rising))], nil
}

func (r *reading) baseline(ctx context.Context, window span) (base baseline, err error) {
	length := window.end - window.start
	load := func(s span) stretch {
		if err != nil || !s.kept(r.minute) || s.end > window.start || s.start >= s.end {
			return stretch{}
		}
		loaded := stretch{share: float64(length) / float64(s.end-s.start)}
		loaded.buckets, err = r.load(ctx, r.present(s.cover(r.category, r.minute, true)), true)
		return loaded
	}
	addTo := func(stretches *[]stretch, s span) {
		if loaded := load(s); len(loaded.buckets) > 0 {
			*stretches = append(*stretches, loaded)
		}
	}

	hours := window.inHours()
	unit := -bucket.Floor(-max(length, 1), bucket.Hour)
	for back := int64(day); back <= 7*day; back += day {
		var around []stretch
		// The stretches step through the hours that the window touches, and the slack on both sides.
		for start := hours.start - habitSlack*bucket.Hour; start+unit <= hours.end+habitSlack*bucket.Hour; start += bucket.Hour {
			if unit <= 2*habitSlack*bucket.Hour || start == hours.start {
				around = append(around, load(span{start - back, start + unit - back}))
			}
		}
		base.habits = append(base.habits, around)
	}
	if hours.start >= firstMinute(r.minute) {
		addTo(&base.lately, span{hours.start, window.start})
	}
	oldest := span{0, r.minute - bucket.HoursKept}.inHours().end
	for end := hours.start; end > hours.start-day; end -= unit {
		// Less may be kept of the time before a long window than the window holds.
		addTo(&base.lately, span{max(end-unit, oldest), end})
	}
	for i := int64(1); i <= 6 && length < bucket.Hour && window.start-i*length >= firstMinute(r.minute); i++ {
		addTo(&base.justNow, span{window.start - i*length, window.end - i*length})
	}
	return base, err
}

// usual is how many people an item would have in the window on an ordinary day.
// It stops looking once that is more than enough.
func (r *reading) usual(base baseline, item string, enough float64) (usual float64) {
	for _, around := range base.habits {
		// The quietest of the hours is taken to be spread evenly, and what the busiest
		// has beyond that to come all at once, as a ritual does.
		most, least, even := 0.0, math.Inf(1), math.Inf(1)
		for _, s := range around {
			people, inWindow := r.people(s, item)
			most, least, even = max(most, people), min(least, people), min(even, inWindow)
		}
		if usual = max(usual, even+most-least); usual > enough {
			return usual
		}
	}
	for _, stretches := range [][]stretch{base.lately, base.justNow} {
		mean := 0.0
		for _, s := range stretches {
			_, inWindow := r.people(s, item)
			mean += inWindow / float64(len(stretches))
		}
		usual = max(usual, mean)
	}
	return usual
}

// people estimates an item's people in a stretch, and in a part of it as long as
// the window. It goes by the upper bound, so that an item does not seem new only
// because earlier buckets had no room for it.
func (r *reading) people(s stretch, item string) (all, inWindow float64) {
	var count int64
	for _, b := range s.buckets {
		_, upper := b.Bounds(item)
		count += min(upper, bucket.MaxCount)
	}
	if count <= 0 {
		return 0, 0
	}
	all = r.crowd(s.buckets, item).people(count)
	return all, min(all*max(1, s.share), float64(count)*s.share)
}
