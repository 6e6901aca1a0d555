package fold

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// The work of a flush is measured in the item/count pairs that it sends. Small flushes of one
// category share a round trip and a transaction, up to about batchPairs pairs. Each bucket also has
// a fixed cost, which is that of bucketPairs pairs.
const (
	batchPairs  = 1024
	bucketPairs = 16
)

// batchesAtOnce is how many round trips may be under way. With several, Redis does not wait while a
// batch is packed, and the consumer does not wait for each reply in turn.
const batchesAtOnce = 4

// pairs estimates the work of flushing a bucket, in items.
func (c *consumer) pairs(id bucket.ID) int {
	o := c.open[id]
	return bucketPairs + min(o.counts, o.summary.Len())
}

// fitting returns how many buckets from the start of ids come to at most limit pairs. The first bucket
// always fits.
func (c *consumer) fitting(ids []bucket.ID, limit int) int {
	for i, id := range ids {
		if limit -= c.pairs(id); limit < 0 {
			return max(i, 1)
		}
	}
	return len(ids)
}

// flushAll sends Redis every unsent count, however long that takes.
func (c *consumer) flushAll(ctx context.Context) error {
	return c.flush(ctx, slices.SortedFunc(maps.Keys(c.open), bucket.CompareIDs))
}

// flush sends Redis the unsent counts of some open buckets.
func (c *consumer) flush(ctx context.Context, ids []bucket.ID) error {
	now := c.target.now()
	ids = slices.DeleteFunc(slices.Clone(ids), func(id bucket.ID) bool {
		if id.Life(now) <= 0 {
			c.closeBucket(id)
		}
		return c.open[id] == nil || !c.open[id].unsent()
	})
	if err := c.sendAll(ctx, bucket.Batches(ids, c.pairs, batchPairs)); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.inDoubt, func(id bucket.ID) bool { return c.open[id] != nil && c.open[id].unsent() }) {
		c.inDoubt = nil
	}
	return nil
}

// sendAll sends some batches, a few at a time, and starts no more once one has failed.
func (c *consumer) sendAll(ctx context.Context, batches [][]bucket.ID) (failed error) {
	var mu sync.Mutex // guards failed, and what the consumer holds beside the batches' summaries
	var senders sync.WaitGroup
	for range min(batchesAtOnce, len(batches)) {
		senders.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for len(batches) > 0 && failed == nil {
				batch := batches[0]
				batches = batches[1:]
				mu.Unlock()
				err := c.send(ctx, batch)
				mu.Lock()
				if err == nil {
					c.sent(batch)
				} else {
					failed, c.inDoubt = errors.Join(failed, err), slices.Concat(c.inDoubt, batch)
				}
			}
		})
	}
	senders.Wait()
	slices.SortFunc(c.inDoubt, bucket.CompareIDs)
	c.inDoubt = slices.Compact(c.inDoubt)
	return failed
}

// send flushes some buckets of one category in one round trip.
func (c *consumer) send(ctx context.Context, ids []bucket.ID) error {
	flushes := make([]bucket.Flush, len(ids))
	for i, id := range ids {
		o := c.open[id]
		flushes[i] = bucket.Flush{ID: id, Delta: o.summary.Delta(), Partition: c.partition, From: o.mark, To: o.end, Run: o.run, Resume: o.resume}
	}
	return c.target.store.Add(ctx, flushes)
}

// sent records that Redis has applied the flushes of some buckets.
func (c *consumer) sent(ids []bucket.ID) {
	now := time.Now()
	for _, id := range ids {
		o := c.open[id]
		o.summary.Sent()
		o.account()
		o.mark, o.resume, o.flushed, c.unsaved[id] = o.end, true, now, o.end
		c.target.watermarks.noteFlush(id, c.partition, o.end)
	}
}
