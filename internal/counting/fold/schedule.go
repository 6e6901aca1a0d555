package fold

import (
	"context"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// A flush costs Redis about the same whether it holds the counts of a moment or of several seconds.
// So counts wait in their summary for as long as the promise to readers allows. Each wait starts
// when the events were appended to the log.
const (
	// liveWait is for the buckets whose events must show within two seconds.
	liveWait = 950 * time.Millisecond
	// lateWait is for those whose events must show within ten.
	lateWait = 4 * time.Second
	// hourWait is for an hour that is still open, since its minutes are read in its place.
	// With manyBuckets to flush, it is busyHourWait.
	hourWait     = 4 * time.Second
	busyHourWait = 12 * time.Second
	manyBuckets  = 32
	// closingTime is how long before its end an hour is flushed as often as its minutes.
	closingTime = 10 * time.Second

	// With fewer than fewCounts unsent in all, a flush is too cheap to be worth a wait.
	fewCounts = 256
	// minInterval keeps a consumer that has fallen behind from doing nothing but flush.
	minInterval = 500 * time.Millisecond
	// backgroundSlice is how long a step may spend on the buckets that are not live.
	backgroundSlice = 150 * time.Millisecond
	// If a round of live flushes has more than largeRound pairs and leaves the consumer over strainLag
	// behind, the consumer is spending its time on items that will never lead. It then narrows the
	// summaries that have overflowed to narrowCapacity items, which widens their bounds.
	largeRound     = 1 << 15
	strainLag      = 400 * time.Millisecond
	narrowCapacity = 1024
	// idleTimeout is how long a summary outlasts its last count.
	idleTimeout = 10 * time.Second
)

// late reports whether all of a bucket's events are stamped over two minutes ago.
func late(id bucket.ID, minute int64) bool { return id.End() < minute-2 }

// flushDue sends Redis the live buckets that are due, and then as many of the others as
// one backgroundSlice allows, the longest overdue first.
func (c *consumer) flushDue(ctx context.Context) error {
	live, background := c.due()
	slices.SortFunc(live, bucket.CompareIDs)
	large := c.fitting(live, largeRound) < len(live)
	err := c.flush(ctx, live)
	// A summary whose flush is in doubt must not change until that flush has been repeated.
	if large && err == nil && c.inDoubt == nil && time.Since(c.caughtUp) > strainLag {
		for _, o := range c.open {
			o.summary.Narrow(narrowCapacity)
			o.account()
		}
	}
	for began := time.Now(); len(background) > 0 && err == nil && time.Since(began) < backgroundSlice; {
		next := background[:c.fitting(background, 4*batchPairs)]
		background = background[len(next):]
		err = c.flush(ctx, next)
	}
	return err
}

// due lists the buckets that should be flushed now, and closes those that are idle.
func (c *consumer) due() (live, background []bucket.ID) {
	now, clock := time.Now(), c.target.now()
	minute, unread := bucket.MinuteOf(clock), func(id bucket.ID) bool {
		return id.Span == bucket.Hour && clock.Before(bucket.Time(id.End()).Add(-closingTime))
	}
	buckets, counts := 0, 0
	for id, o := range c.open {
		if o.unsent() {
			if buckets++; !unread(id) {
				counts += o.counts
			}
		} else if now.Sub(o.touched) > idleTimeout {
			c.closeBucket(id)
		}
	}
	deadlines := map[bucket.ID]time.Time{}
	for id, o := range c.open {
		wait := liveWait
		switch {
		case !o.unsent():
			continue
		case unread(id) && buckets >= manyBuckets:
			wait = busyHourWait
		case unread(id):
			wait = hourWait
		case counts < fewCounts:
			live = append(live, id)
			continue
		case late(id, minute):
			wait = lateWait
		}
		switch deadline := o.waiting.Add(wait); {
		case now.Before(deadline) || now.Sub(o.flushed) < minInterval:
		case wait == liveWait:
			live = append(live, id)
		default:
			background, deadlines[id] = append(background, id), deadline
		}
	}
	slices.SortFunc(background, bucket.CompareIDs)
	slices.SortStableFunc(background, func(a, b bucket.ID) int { return deadlines[a].Compare(deadlines[b]) })
	return live, background
}
