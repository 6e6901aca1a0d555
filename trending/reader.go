package trending

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/fold"
	"github.com/trendline/trendline/internal/counting/record"
)

// bucketReader reads some buckets of a series (a category, or one scope of it) for one query. It starts
// by reading their heads, which are their metadata. If a later read finds that a bucket has counted
// less of the log than its head said, the reader reports the bucket as lost.
type bucketReader struct {
	*fold.Status
	engine *Engine
	series string
	minute int64
	asOf   time.Time
	lost   atomic.Bool // a bucket has lost counts since the heads were read
}

func (e *Engine) newBucketReader(ctx context.Context, series string, minute int64, ids []bucket.ID) (r *bucketReader, err error) {
	r = &bucketReader{engine: e, series: series, minute: minute, asOf: time.Now()}
	category, _ := record.SplitSeries(series)
	r.Status, err = e.pipeline.Folder.Status(ctx, series, e.pipeline.Removal(category), ids)
	return r, err
}

func (r *bucketReader) store() *bucket.Store { return r.engine.pipeline.Store }

func (r *bucketReader) rebuilding() bool { return r.Rebuilding || r.lost.Load() }

// empty reports whether no bucket lists an item. The removal of a category can leave buckets that exist
// but have no members.
func (r *bucketReader) empty() bool {
	for _, head := range r.Heads {
		if head.Size > 0 {
			return false
		}
	}
	return true
}

// present returns those of some buckets that exist and can be read.
func (r *bucketReader) present(ids []bucket.ID) []bucket.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id bucket.ID) bool { return r.Heads[id].Version == "" })
}

// checkHolds reports whether a later head of a bucket has counted at least as far as the head that was
// read first. If it has not, checkHolds asks for the bucket to be repaired.
func (r *bucketReader) checkHolds(id bucket.ID, later *bucket.Head) bool {
	holds := later.Holds(r.Heads[id].Marks)
	if !holds {
		r.lost.Store(true)
		r.engine.pipeline.Folder.ReportLost(id)
	}
	return holds
}

// load returns copies of present buckets, none older than the reader's heads. One that has
// lost counts since then is empty.
func (r *bucketReader) load(ctx context.Context, ids []bucket.ID) ([]*bucket.Bucket, error) {
	buckets := make([]*bucket.Bucket, len(ids))
	// Fetching evicts, so all that is cached is taken first.
	for i, id := range ids {
		if b := r.engine.buckets.get(id); b != nil && (b.Version == r.Heads[id].Version || b.asOf.After(r.asOf)) {
			buckets[i] = b.Bucket
		}
	}
	var group errgroup.Group
	group.SetLimit(2)
	var failed atomic.Bool
	for i, id := range ids {
		if buckets[i] == nil && !failed.Load() {
			group.Go(func() (err error) {
				if buckets[i], err = r.fetch(ctx, id); err != nil {
					failed.Store(true)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, id := range ids {
		if !r.checkHolds(id, &buckets[i].Head) {
			buckets[i] = &bucket.Bucket{}
		}
	}
	return buckets, nil
}

// fetch copies a bucket from Redis into the cache. Queries that want it at once share the work.
func (r *bucketReader) fetch(ctx context.Context, id bucket.ID) (*bucket.Bucket, error) {
	cache := r.engine.buckets
	for {
		shared, err, _ := cache.loading.Do(fmt.Sprint(id), func() (any, error) {
			asOf := time.Now()
			loaded, err := r.store().Load(ctx, id)
			if err != nil {
				return nil, err
			}
			b := &cachedBucket{Bucket: loaded[0], asOf: asOf}
			if !b.Damaged {
				cache.put(id, b)
			}
			return b, nil
		})
		if err != nil {
			return nil, err
		}
		if b := shared.(*cachedBucket); !b.asOf.Before(r.asOf) { // Otherwise the shared load began before the heads were read.
			return b.Bucket, nil
		}
	}
}
