package fold

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/counting/sketch"
)

const (
	// readSlice is how long a consumer reads before it flushes and lets others work.
	readSlice = 300 * time.Millisecond
	// queueBytes is how much of the log it reads before it sums the counts.
	queueBytes = 8 << 20
)

// consumer reads one partition of the log and counts its records into buckets. After
// bucket.ErrMoved the consumer must be discarded; after any other error it can be used
// again.
type consumer struct {
	log    Log
	target *target

	partition int
	rewinds   int   // the partition's Rewinds when the consumer began
	pos       int64 // the next record to read
	folded    int64 // the partition's folded position, as of the last checkpoint
	closed    bool
	// caughtUp is a time at which every record that had been appended was before pos.
	caughtUp time.Time

	open map[bucket.ID]*openBucket
	// bytes is the memory that the open buckets' summaries take, kept apart for the buckets that are
	// late (see the function late) and for the others.
	bytes struct{ live, late int }
	// unsaved has the mark that each bucket's snapshot must reach before the
	// partition's folded position may pass what has been flushed.
	unsaved map[bucket.ID]int64
	// inDoubt has the buckets of a flush that failed, and that Redis may have applied.
	inDoubt []bucket.ID

	groups []routedGroup // of the record being read
	// queued has the buckets with groups that are read but not yet summed, and queuedBytes the
	// size of those records. Both are empty outside read.
	queued      []*openBucket
	queuedBytes int
	count       record.Count
}

// routedGroup is a group of counts, with the open buckets of its minute and of its hour. A bucket that
// has expired is nil.
type routedGroup struct {
	record.Group
	into [len(spans)]*openBucket
}

var spans = [...]int64{bucket.Minute, bucket.Hour}

func newConsumer(log Log, target *target, p record.Partition) *consumer {
	return &consumer{log: log, target: target, partition: p.Number, rewinds: p.Rewinds, pos: p.Folded, folded: p.Folded,
		open: map[bucket.ID]*openBucket{}, unsaved: map[bucket.ID]int64{}}
}

// step reads records towards end, and then flushes the buckets that are due. end is where the partition
// ended at the time listed.
func (c *consumer) step(ctx context.Context, end int64, listed time.Time) error {
	err := c.read(ctx, end)
	if c.pos >= end {
		c.caughtUp = listed
	}
	if errors.Is(err, bucket.ErrMoved) || c.inDoubt != nil {
		return err
	}
	return errors.Join(err, c.flushDue(ctx))
}

// read counts records into the summaries, up to end or for one readSlice.
func (c *consumer) read(ctx context.Context, end int64) error {
	// Redis recognises the retry of a flush only if the summaries have not changed.
	if err := c.flush(ctx, c.inDoubt); err != nil {
		return err
	}
	defer c.sumQueued()
	for began := time.Now(); c.pos < end && time.Since(began) < readSlice; {
		records, err := c.log.Read(ctx, c.partition, c.pos, end)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			return bucket.ErrMoved
		}
		for _, data := range records {
			if err := c.apply(ctx, data); err != nil {
				return err
			}
			c.pos++
			c.log.Consumed(c.partition, c.pos)
			if c.queuedBytes += len(data); c.queuedBytes >= queueBytes {
				if err := c.enforceBudget(ctx); err != nil {
					return err
				}
			}
		}
	}
	return c.enforceBudget(ctx)
}

// apply counts the record at c.pos: all of it, or on an error none.
func (c *consumer) apply(ctx context.Context, data []byte) error {
	if category, removed := record.Removed(data); removed {
		c.sumQueued()
		return c.dropCategory(ctx, category)
	}
	c.groups = c.groups[:0]
	defer func() { clear(c.groups) }()
	err := record.EachGroup(data, func(g record.Group) error {
		c.groups = append(c.groups, routedGroup{Group: g})
		return nil
	})
	if err == nil {
		if missing := c.route(); len(missing) > 0 {
			err = c.openBuckets(ctx, missing)
			c.route()
		}
	}
	for i, now := 0, time.Now(); i < len(c.groups) && err == nil; i++ {
		c.enqueue(c.groups[i], now)
	}
	if data == nil || errors.Is(err, record.ErrCorrupt) { // Waiting would not mend it, and would stop all counting.
		c.target.logger.Error("a log record is corrupt, and its events are lost", "partition", c.partition, "position", c.pos)
		return nil
	}
	return err
}

// route finds the open buckets of c.groups, and returns the buckets that are not open yet.
func (c *consumer) route() (missing []bucket.ID) {
	now := c.target.now()
	for i := range c.groups {
		g := &c.groups[i]
		for j, span := range spans {
			id := bucket.Containing(g.Series, g.Minute, span)
			if g.into[j] = c.open[id]; g.into[j] == nil && id.Life(now) > 0 {
				missing = append(missing, id)
			}
		}
	}
	return missing
}

// enqueue moves the group's buckets past the record at c.pos, and leaves its counts for
// sumQueued.
func (c *consumer) enqueue(g routedGroup, now time.Time) {
	var first *openBucket
	for i, o := range g.into {
		if o == nil {
			continue
		}
		if o.touched = now; c.pos < o.mark { // Redis already has this record.
			g.into[i] = nil
			continue
		}
		if !o.unsent() {
			o.first, o.counts, o.waiting = c.pos, 0, c.caughtUp
		}
		o.end, first = c.pos+1, cmp.Or(first, o)
	}
	if first != nil {
		if len(first.queued) == 0 {
			c.queued = append(c.queued, first)
		}
		first.queued = append(first.queued, g)
	}
}

// sumQueued adds the queued groups to their summaries. It takes one bucket's groups
// together, so that its summary stays in the processor's cache meanwhile.
func (c *consumer) sumQueued() {
	for _, first := range c.queued {
		for _, g := range first.queued {
			c.sum(g)
		}
		first.queued = nil
	}
	c.queued, c.queuedBytes = nil, 0
}

func (c *consumer) sum(g routedGroup) {
	into := slices.DeleteFunc(g.into[:], func(o *openBucket) bool { return o == nil })
	err := g.Each(&c.count, func(count *record.Count) error {
		hash := sketch.Hash(count.Item)
		for _, o := range into {
			o.counts++
			addCount(o.summary, hash, count)
		}
		return nil
	})
	for _, o := range into {
		o.account()
	}
	if err != nil {
		c.target.logger.Error("a log record is corrupt, and some of its events are lost", "partition", c.partition, "series", g.Series)
	}
}

func addCount(s *sketch.Summary, hash uint64, c *record.Count) {
	if e := s.Add(hash, c.Item, c.N); e != nil {
		s.Describe(e, c.N, c.Spelling, c.Users)
	}
}
