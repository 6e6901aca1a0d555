package fold

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// A flush costs Redis about as much whether it sums a little time or a lot, so
// the large ones wait for as long as their readers can.
const (
	smallFlush = 512 // counts
	recentWait = 500 * time.Millisecond
	laterWait  = 4 * time.Second
	// idleTimeout is how long a summary outlasts its last count.
	idleTimeout = 10 * time.Second
)

// wait is how long a bucket's counts may stay unsent in this minute.
func (o *openBucket) wait(id bucket.ID, minute int64) time.Duration {
	switch {
	case id.Span == bucket.Hour && id.Start <= minute && id.End() > minute+1: // Its minutes are read, until it closes.
		return laterWait
	case o.counts < smallFlush:
		return 0
	case id.End() >= minute-2:
		return recentWait
	}
	return laterWait
}

// flush sends the buckets that are due to Redis, for at most one timeSlice. With all
// set, it sends every bucket that has unsent counts, however long that takes.
func (w *consumer) flush(ctx context.Context, all bool) error {
	began, minute := time.Now(), bucket.MinuteOf(w.Now())
	due := map[bucket.ID]time.Time{}
	for id, o := range w.open {
		if at := o.waiting.Add(o.wait(id, minute)); o.unsent() && (all || !at.After(began)) {
			due[id] = at
		} else if !o.unsent() && began.Sub(o.touched) > idleTimeout {
			w.closeBucket(id)
		}
	}
	// Recent buckets have the tighter promise, so a backfill does not go before them.
	rank := func(id bucket.ID) time.Time {
		if id.End() < minute-2 {
			return due[id].Add(laterWait)
		}
		return due[id]
	}
	for _, id := range slices.SortedFunc(maps.Keys(due), func(a, b bucket.ID) int { return rank(a).Compare(rank(b)) }) {
		if !all && time.Since(began) > timeSlice {
			break
		}
		if err := w.send(ctx, id, w.open[id]); err != nil {
			w.flushFailed = true
			return err
		}
	}
	w.flushFailed = w.flushFailed && !all
	return nil
}

func (w *consumer) send(ctx context.Context, id bucket.ID, o *openBucket) error {
	if id.Life(w.Now()) <= 0 {
		w.closeBucket(id)
		return nil
	}
	flush := bucket.Flush{Delta: o.summary.Delta(), Partition: w.partition, From: o.mark, To: o.end, Run: o.run, Resume: o.resume}
	if err := w.Store.Add(ctx, id, flush); err != nil {
		return err
	}
	w.bytes -= o.summary.Bytes()
	o.summary.Sent()
	w.bytes += o.summary.Bytes()
	o.mark, o.resume, w.unsaved[id] = o.end, true, o.end
	w.watermarks.advance(id, record.Positions{w.partition: o.end})
	return nil
}

// enforceBudget flushes and frees the consumer's summaries once they reach
// summariesBudget. Later summaries start empty, which widens the error bounds but
// loses no counts.
func (w *consumer) enforceBudget(ctx context.Context) error {
	if w.bytes < summariesBudget {
		return nil
	}
	if err := w.flush(ctx, true); err != nil {
		return err
	}
	w.release()
	return nil
}
