package trending

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/fold"
)

// statusTTL is how long the queries of a category share one categoryStatus.
const statusTTL = 100 * time.Millisecond

// categoryStatus is the state of a category's readable buckets at one moment.
type categoryStatus struct {
	*fold.Status
	minute int64
	asOf   time.Time
}

// bucketReader loads a category's buckets for one query, from the bucket cache or from
// Redis.
type bucketReader struct {
	*categoryStatus
	engine      *Engine
	bucketCache *bucketCache
	category    string
	lost        atomic.Bool // some bucket that it needed lacks counts for now
}

func (e *Engine) newBucketReader(ctx context.Context, c *caches, category string, minute int64) (*bucketReader, error) {
	s, found := c.statuses.Get(category)
	if !found || s.minute != minute || time.Since(s.asOf) > statusTTL {
		fresh, err, _ := c.statusLoads.Do(fmt.Sprint(category, " ", minute), func() (_ any, err error) {
			s := &categoryStatus{minute: minute, asOf: time.Now()}
			if s.Status, err = e.in.Folder.Status(ctx, bucket.Readable(category, minute)); err == nil {
				c.statuses.Add(category, s)
			}
			return s, err
		})
		if err != nil {
			return nil, err
		}
		s = fresh.(*categoryStatus)
	}
	return &bucketReader{categoryStatus: s, engine: e, bucketCache: c.bucketCache, category: category}, nil
}

func (r *bucketReader) rebuilding() bool { return r.Rebuilding || r.lost.Load() }

// present returns those of some buckets that exist and can be read.
func (r *bucketReader) present(ids []bucket.ID) []bucket.ID {
	var present []bucket.ID
	for _, id := range ids {
		if r.Lost[id] {
			r.lost.Store(true)
		}
		if head, exists := r.Heads[id]; exists && !head.Damaged {
			present = append(present, id)
		}
	}
	return present
}

// load returns copies of present buckets, none older than the reader's status. When
// counts is false, a copy may hold only the bucket's notes.
func (r *bucketReader) load(ctx context.Context, ids []bucket.ID, counts bool) ([]*bucket.Bucket, error) {
	buckets := make([]*bucket.Bucket, len(ids))
	var group errgroup.Group
	group.SetLimit(4)
	var failed atomic.Bool
	// Fetching evicts, so all that is cached is taken first.
	for i, id := range ids {
		buckets[i] = r.cached(id, counts)
	}
	for i, id := range ids {
		if buckets[i] == nil && !failed.Load() {
			group.Go(func() (err error) {
				if buckets[i], err = r.fetch(ctx, id, counts); err != nil {
					failed.Store(true)
				}
				return err
			})
		}
	}
	return buckets, group.Wait()
}

func (r *bucketReader) cached(id bucket.ID, counts bool) *bucket.Bucket {
	head := r.Heads[id]
	if !counts && !head.HasNotes {
		return &bucket.Bucket{}
	}
	if b := r.bucketCache.get(id); b != nil && (b.hasCounts || !counts) && (b.Version == head.Version || b.asOf.After(r.asOf)) {
		return r.checked(id, b)
	}
	return nil
}

func (r *bucketReader) fetch(ctx context.Context, id bucket.ID, counts bool) (*bucket.Bucket, error) {
	for {
		loaded, err, _ := r.bucketCache.loading.Do(fmt.Sprint(id, counts), func() (_ any, err error) {
			load := r.engine.in.Store.LoadNotes
			if counts {
				load = r.engine.in.Store.Load
			}
			b := &cachedBucket{asOf: time.Now(), hasCounts: counts}
			if b.Bucket, err = load(ctx, id); err == nil && !b.Damaged {
				r.bucketCache.put(id, b)
			}
			return b, err
		})
		if err != nil {
			return nil, err
		}
		if b := loaded.(*cachedBucket); !b.asOf.Before(r.asOf) { // Otherwise the shared load began before the status was read.
			return r.checked(id, b), nil
		}
	}
}

// checked returns a copy's bucket. If Redis lost counts after the status was read and
// before the copy was made, it reports the loss and returns an empty bucket.
func (r *bucketReader) checked(id bucket.ID, b *cachedBucket) *bucket.Bucket {
	if b.hasCounts && !b.Holds(r.Heads[id].Marks) {
		r.lost.Store(true)
		r.engine.in.Folder.RequestCheck()
		return &bucket.Bucket{}
	}
	return b.Bucket
}
