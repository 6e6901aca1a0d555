package trending

import (
	"context"
	"math"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
)

const (
	// seasonalSlack is how many hours earlier or later than on previous days a daily peak
	// may come and still be expected.
	seasonalSlack = 2
	day           = 24 * bucket.Hour
)

// period is the buckets of an earlier stretch of time, with which the window is compared.
type period struct {
	buckets []*bucket.Bucket
	// share is the length of the window divided by that of the period.
	share float64
}

// baseline holds the earlier periods from which an item's expected users are
// estimated. A period in which the category had no events at all is left out of the
// means and the median.
type baseline struct {
	// A window of one to four days is compared with these two alone.
	days      []period // the window's hours on earlier days
	oldestDay period   // the oldest of those days that is still kept; for a one-day window, a week before

	seasonal        [][]period // for each earlier day, the periods around the window's time of day
	previousDay     []period   // the day before the window
	previousWindows []period   // for a window under an hour, the six windows before it
}

// baseline loads the periods that a window is compared with.
func (r *bucketReader) baseline(ctx context.Context, window span) (base baseline, err error) {
	length := window.end - window.start
	// An hour's bucket stays until its last minute is too old.
	stored := func(s span) bool { return s.kept(r.series, bucket.Floor(r.minute, bucket.Hour)) }
	load := func(s span) period {
		if err != nil || !stored(s) || s.end > window.start || s.start >= s.end {
			return period{}
		}
		loaded := period{share: float64(length) / float64(s.end-s.start)}
		loaded.buckets, err = r.load(ctx, r.present(s.cover(r.series, r.minute, true)))
		return loaded
	}
	addTo := func(periods *[]period, s span) {
		if loaded := load(s); len(loaded.buckets) > 0 {
			*periods = append(*periods, loaded)
		}
	}

	hours := window.inHours()
	for back := int64(day); length >= day && back <= 7*day; back += day {
		// A window of a day touches 25 hours, so yesterday's last hour is its own first, and is cut off.
		s := span{hours.start - back, min(hours.end-back, hours.start)}
		if hours.end-back-s.end <= bucket.Hour && stored(s) {
			if base.oldestDay = load(s); len(base.oldestDay.buckets) > 0 {
				base.days = append(base.days, base.oldestDay)
			}
		}
	}
	if len(base.days) > 0 {
		return base, err
	}
	step := -bucket.Floor(-max(length, 1), bucket.Hour)
	for back := int64(day); back <= 7*day; back += day {
		var around []period
		// The periods step through the hours that the window touches, and the slack on both sides.
		for start := hours.start - seasonalSlack*bucket.Hour; start+step <= hours.end+seasonalSlack*bucket.Hour; start += bucket.Hour {
			if step <= 2*seasonalSlack*bucket.Hour || start == hours.start {
				around = append(around, load(span{start - back, start + step - back}))
			}
		}
		base.seasonal = append(base.seasonal, around)
	}
	if hours.start >= firstMinute(r.minute) {
		addTo(&base.previousDay, span{hours.start, window.start})
	}
	oldest := oldestHour(r.series, r.minute)
	for end := hours.start; end > hours.start-day; end -= step {
		// Less may be kept of the time before a long window than the window holds.
		addTo(&base.previousDay, span{max(end-step, oldest), end})
	}
	for i := int64(1); i <= 6 && length < bucket.Hour && window.start-i*length >= firstMinute(r.minute); i++ {
		addTo(&base.previousWindows, span{window.start - i*length, window.end - i*length})
	}
	return base, err
}

// expected estimates how many users, or events, an item would have in the window on an ordinary day.
// Once the estimate exceeds enough, the item cannot be rising, so expected returns early with a value
// that may be too low.
func (base baseline) expected(item string, in unit, enough float64) (expected float64) {
	if len(base.days) > 0 {
		if _, expected = base.oldestDay.estimate(item, in); expected > enough {
			return expected
		}
		return max(expected, base.median(item, in, enough))
	}
	for _, around := range base.seasonal {
		// The quietest of the hours is taken to be spread evenly, and what the busiest
		// has beyond that to come all at once, as a daily peak does.
		most, least, even := 0.0, math.Inf(1), math.Inf(1)
		for _, s := range around {
			users, inWindow := s.estimate(item, in)
			most, least, even = max(most, users), min(least, users), min(even, inWindow)
		}
		if expected = max(expected, even+most-least); expected > enough {
			return expected
		}
	}
	for _, periods := range [][]period{base.previousDay, base.previousWindows} {
		mean := 0.0
		for _, s := range periods {
			_, inWindow := s.estimate(item, in)
			mean += inWindow / float64(len(periods))
		}
		expected = max(expected, mean)
	}
	return expected
}

// median returns an item's users, or events, on the median of the earlier days, or on the
// busier of the middle two. It returns early once that is sure to exceed enough.
func (base baseline) median(item string, in unit, enough float64) float64 {
	levels, middle := make([]float64, len(base.days)), len(base.days)/2
	for _, p := range base.days {
		// The days that are still unread count as zero, and so sort first.
		_, levels[0] = p.estimate(item, in)
		if slices.Sort(levels); levels[middle] > enough {
			break
		}
	}
	return levels[middle]
}

// estimate gives an item's users, or events, in the period and in a part of it as long as
// the window. It errs high, so that an item does not seem new only because earlier buckets
// had no room for it, or because its events named no users then.
func (p period) estimate(item string, in unit) (all, inWindow float64) {
	var sure, most int64
	for _, b := range p.buckets {
		lower, upper := b.Bounds(item)
		sure, most = sure+max(lower, 0), most+min(upper, bucket.MaxCount)
	}
	if most <= 0 {
		return 0, 0
	}
	all = float64(most)
	if in == inUsers {
		d := describe(p.buckets, item)
		if users := d.Users(); users > 0 { // Each event that the notes may have missed could be another user's.
			all = min(all, float64(users+d.Dropped+max(most-sure, 0)))
		}
	}
	return all, min(all*max(1, p.share), float64(most)*p.share)
}
