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
	// idleLife is how long a summary outlasts its last count.
	idleLife = 10 * time.Second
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

// flush sends what is due, for at most a turn, or else all.
func (w *follower) flush(ctx context.Context, all bool) error {
	began, minute := time.Now(), bucket.MinuteOf(w.Now())
	due := map[bucket.ID]time.Time{}
	for id, o := range w.open {
		if at := o.waiting.Add(o.wait(id, minute)); o.unsent() && (all || !at.After(began)) {
			due[id] = at
		} else if !o.unsent() && began.Sub(o.touched) > idleLife {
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
		if !all && time.Since(began) > turn {
			break
		}
		if err := w.send(ctx, id, w.open[id]); err != nil {
			w.stuck = true
			return err
		}
	}
	w.stuck = w.stuck && !all
	return nil
}

func (w *follower) send(ctx context.Context, id bucket.ID, o *openBucket) error {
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
	w.seen.join(id, record.Positions{w.partition: o.end})
	return nil
}

// shed frees the summaries when they are over budget. Later ones start afresh,
// which costs a wider bound and nothing else.
func (w *follower) shed(ctx context.Context) error {
	if w.bytes < summariesBudget {
		return nil
	}
	if err := w.flush(ctx, true); err != nil {
		return err
	}
	w.release()
	return nil
}
