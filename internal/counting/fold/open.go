package fold

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// These bound the memory of a consumer's summaries, between records. Late buckets have a budget of
// their own, so that a backfill does not evict the summaries of the live buckets.
const (
	liveBudget = 256 << 20
	lateBudget = 32 << 20
)

// target is what consumers count into.
type target struct {
	store       *bucket.Store
	snapshotter *snapshotter
	validator   *validator
	watermarks  *watermarks
	now         func() time.Time
	logger      *slog.Logger
}

// openBucket is a bucket that a consumer is counting into.
type openBucket struct {
	summary *sketch.Summary
	run     string // as in bucket.Flush
	resume  bool   // as in bucket.Flush
	mark    int64  // the bucket's mark in Redis for the consumer's partition

	// The summary has unsent counts from the records in [first, end), if end > mark.
	first, end int64
	counts     int
	waiting    time.Time // no later than when the first of them was appended

	touched, flushed time.Time
	queued           []routedGroup

	budget  *int // the consumer's total that the summary's memory counts towards
	charged int
}

func (o *openBucket) unsent() bool { return o.end > o.mark }

// account brings the consumer's total up to date with the summary's memory.
func (o *openBucket) account() {
	const overhead = 512
	bytes := overhead + o.summary.Bytes()
	*o.budget, o.charged = *o.budget+bytes-o.charged, bytes
}

// openBuckets starts a summary for each of some buckets, and reads how far the bucket has counted this
// partition. Every earlier record for a bucket lies before the mark of its snapshot, or before its mark
// in c.unsaved. So a bucket that has reached both marks has missed no record.
func (c *consumer) openBuckets(ctx context.Context, ids []bucket.ID) error {
	slices.SortFunc(ids, bucket.CompareIDs)
	ids = slices.Compact(ids)
	if err := c.target.validator.validate(ctx, ids); err != nil {
		return err
	}
	heads, _, err := c.target.snapshotter.restore(ctx, ids)
	if err != nil {
		return err
	}
	minute := bucket.MinuteOf(c.target.now())
	for i, id := range ids {
		mark := heads[i].Marks[c.partition]
		if mark < c.unsaved[id] {
			return bucket.ErrMoved
		}
		if mark > c.pos { // An earlier consumer flushed it, but may not have saved it.
			c.unsaved[id] = mark
		}
		o := &openBucket{summary: c.target.snapshotter.newSummary(id), run: rand.Text()[:12], mark: mark, budget: &c.bytes.live}
		if late(id, minute) {
			o.budget = &c.bytes.late
		}
		c.open[id] = o
	}
	return nil
}

func (c *consumer) closeBucket(id bucket.ID) {
	if o := c.open[id]; o != nil {
		*o.budget -= o.charged
		o.summary.Release()
		delete(c.open, id)
	}
}

func (c *consumer) release() {
	for id := range c.open {
		c.closeBucket(id)
	}
}

// enforceBudget sums what is queued, and then flushes and frees the summaries that have used
// up their budget. Later summaries start empty, which widens the error bounds but loses no counts.
func (c *consumer) enforceBudget(ctx context.Context) error {
	c.sumQueued()
	exhausted := &c.bytes.late
	if c.bytes.live >= liveBudget {
		exhausted = &c.bytes.live
	} else if c.bytes.late < lateBudget {
		return nil
	}
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(c.open)), func(id bucket.ID) bool { return c.open[id].budget != exhausted })
	slices.SortFunc(ids, bucket.CompareIDs)
	if err := c.flush(ctx, ids); err != nil {
		return err
	}
	for _, id := range ids {
		c.closeBucket(id)
	}
	return nil
}
