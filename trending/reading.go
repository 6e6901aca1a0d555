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

// surveyAge is how long all queries of a category share one look at its buckets.
const surveyAge = 100 * time.Millisecond

type survey struct {
	*fold.Survey
	minute int64
	asOf   time.Time
}

// reading is one query's access to a category's buckets.
type reading struct {
	*survey
	engine   *Engine
	copies   *copies
	category string
	lost     atomic.Bool // some bucket that it needed lacks counts for now
}

func (e *Engine) startReading(ctx context.Context, c *caches, category string, minute int64) (*reading, error) {
	s, found := c.surveys.Get(category)
	if !found || s.minute != minute || time.Since(s.asOf) > surveyAge {
		fresh, err, _ := c.surveying.Do(fmt.Sprint(category, " ", minute), func() (_ any, err error) {
			s := &survey{minute: minute, asOf: time.Now()}
			if s.Survey, err = e.in.Folder.Survey(ctx, bucket.Readable(category, minute)); err == nil {
				c.surveys.Add(category, s)
			}
			return s, err
		})
		if err != nil {
			return nil, err
		}
		s = fresh.(*survey)
	}
	return &reading{survey: s, engine: e, copies: c.copies, category: category}, nil
}

func (r *reading) rebuilding() bool { return r.Rebuilding || r.lost.Load() }

// present returns those of some buckets that exist and can be read.
func (r *reading) present(ids []bucket.ID) []bucket.ID {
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

// load returns copies of present buckets, no older than the survey. Without
// counts, it may return only their notes.
func (r *reading) load(ctx context.Context, ids []bucket.ID, counts bool) ([]*bucket.Bucket, error) {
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

func (r *reading) cached(id bucket.ID, counts bool) *bucket.Bucket {
	head := r.Heads[id]
	if !counts && !head.HasNotes {
		return &bucket.Bucket{}
	}
	if b := r.copies.get(id); b != nil && (b.hasCounts || !counts) && (b.Version == head.Version || b.asOf.After(r.asOf)) {
		return r.checked(id, b)
	}
	return nil
}

func (r *reading) fetch(ctx context.Context, id bucket.ID, counts bool) (*bucket.Bucket, error) {
	for {
		loaded, err, _ := r.copies.loading.Do(fmt.Sprint(id, counts), func() (_ any, err error) {
			load := r.engine.in.Store.LoadNotes
			if counts {
				load = r.engine.in.Store.Load
			}
			b := &bucketCopy{asOf: time.Now(), hasCounts: counts}
			if b.Bucket, err = load(ctx, id); err == nil && !b.Damaged {
				r.copies.put(id, b)
			}
			return b, err
		})
		if err != nil {
			return nil, err
		}
		if b := loaded.(*bucketCopy); !b.asOf.Before(r.asOf) { // Else it was under way before the survey.
			return r.checked(id, b), nil
		}
	}
}

// checked notices a bucket that was lost between the survey and its copy.
func (r *reading) checked(id bucket.ID, b *bucketCopy) *bucket.Bucket {
	if b.hasCounts && !b.Holds(r.Heads[id].Marks) {
		r.lost.Store(true)
		r.engine.in.Folder.Suspect()
		return &bucket.Bucket{}
	}
	return b.Bucket
}
