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
	// risingFactor is how many times its expected users an item needs to be rising.
	risingFactor = 2
	// seasonalSlack is how many hours earlier or later than on previous days a daily peak
	// may come and still be expected.
	seasonalSlack = 2
	day           = 24 * bucket.Hour
)

// period is the buckets of a span that is compared with the window.
type period struct {
	buckets []*bucket.Bucket
	// share is the window's length over the period's.
	share float64
}

// baseline holds the earlier periods from which an item's expected users are
// estimated. A period in which the category had no events at all is left out of the
// means.
type baseline struct {
	seasonal        [][]period // for each earlier day, the periods around the window's time of day
	previousDay     []period   // the day before the window
	previousWindows []period   // for a window under an hour, the six windows before it
}

// rising scores the candidates of a window, and returns the first k that are rising.
func (r *bucketReader) rising(ctx context.Context, s span, window []*bucket.Bucket, candidates []bucket.Total, k int) ([]bucket.Total, error) {
	base, err := r.baseline(ctx, span{s.start, min(s.end, r.minute+1)})
	if err != nil {
		return nil, err
	}
	var rising []bucket.Total
	for _, total := range candidates {
		if total.Lower < int64(r.engine.opts.RisingMinUsers) {
			break
		}
		observed := r.userStats(window, total.Item).estimateUsers(total.Lower)
		if observed < float64(r.engine.opts.RisingMinUsers) {
			continue
		}
		if expected := r.expected(base, total.Item, observed/risingFactor); observed >= risingFactor*expected {
			total.Score = (observed - expected) * (observed - expected) / (expected + 1)
			rising = append(rising, total)
		}
	}
	slices.SortFunc(rising, bucket.Compare)
	return rising[:min(k, len(rising))], nil
}

func (r *bucketReader) baseline(ctx context.Context, window span) (base baseline, err error) {
	length := window.end - window.start
	load := func(s span) period {
		if err != nil || !s.kept(r.minute) || s.end > window.start || s.start >= s.end {
			return period{}
		}
		loaded := period{share: float64(length) / float64(s.end-s.start)}
		loaded.buckets, err = r.load(ctx, r.present(s.cover(r.category, r.minute, true)), true)
		return loaded
	}
	addTo := func(periods *[]period, s span) {
		if loaded := load(s); len(loaded.buckets) > 0 {
			*periods = append(*periods, loaded)
		}
	}

	hours := window.inHours()
	unit := -bucket.Floor(-max(length, 1), bucket.Hour)
	for back := int64(day); back <= 7*day; back += day {
		var around []period
		// The periods step through the hours that the window touches, and the slack on both sides.
		for start := hours.start - seasonalSlack*bucket.Hour; start+unit <= hours.end+seasonalSlack*bucket.Hour; start += bucket.Hour {
			if unit <= 2*seasonalSlack*bucket.Hour || start == hours.start {
				around = append(around, load(span{start - back, start + unit - back}))
			}
		}
		base.seasonal = append(base.seasonal, around)
	}
	if hours.start >= firstMinute(r.minute) {
		addTo(&base.previousDay, span{hours.start, window.start})
	}
	oldest := span{0, r.minute - bucket.HoursKept}.inHours().end
	for end := hours.start; end > hours.start-day; end -= unit {
		// Less may be kept of the time before a long window than the window holds.
		addTo(&base.previousDay, span{max(end-unit, oldest), end})
	}
	for i := int64(1); i <= 6 && length < bucket.Hour && window.start-i*length >= firstMinute(r.minute); i++ {
		addTo(&base.previousWindows, span{window.start - i*length, window.end - i*length})
	}
	return base, err
}

// expected estimates how many users an item would have in the window on an ordinary
// day. It returns early once the estimate exceeds enough.
func (r *bucketReader) expected(base baseline, item string, enough float64) (expected float64) {
	for _, around := range base.seasonal {
		// The quietest of the hours is taken to be spread evenly, and what the busiest
		// has beyond that to come all at once, as a daily peak does.
		most, least, even := 0.0, math.Inf(1), math.Inf(1)
		for _, s := range around {
			users, inWindow := r.estimateUsers(s, item)
			most, least, even = max(most, users), min(least, users), min(even, inWindow)
		}
		if expected = max(expected, even+most-least); expected > enough {
			return expected
		}
	}
	for _, periods := range [][]period{base.previousDay, base.previousWindows} {
		mean := 0.0
		for _, s := range periods {
			_, inWindow := r.estimateUsers(s, item)
			mean += inWindow / float64(len(periods))
		}
		expected = max(expected, mean)
	}
	return expected
}

// estimateUsers estimates an item's distinct users in a period, and in a part of the
// period as long as the window. It uses the upper bound of the count, so that an item
// does not seem new only because earlier buckets had no room for it.
func (r *bucketReader) estimateUsers(s period, item string) (all, inWindow float64) {
	var count int64
	for _, b := range s.buckets {
		_, upper := b.Bounds(item)
		count += min(upper, bucket.MaxCount)
	}
	if count <= 0 {
		return 0, 0
	}
	all = r.userStats(s.buckets, item).estimateUsers(count)
	return all, min(all*max(1, s.share), float64(count)*s.share)
}
