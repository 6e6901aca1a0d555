package fold

import (
	"context"

	"github.com/trendline/trendline/internal/bucket"
	"github.com/trendline/trendline/internal/record"
	"github.com/trendline/trendline/internal/sketch"
)

// recount builds a bucket from all the counts that it was made of.
func (f *Folder) recount(ctx context.Context, id bucket.ID) (*bucket.Bucket, error) {
	summary := sketch.New(f.Store.Capacity(), f.Sketches)
	defer summary.Release()
	marks, err := f.Log.Scan(ctx, id, func(c *record.Count) error {
		addCount(summary, sketch.Hash(c.Item), c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	delta := summary.Delta()
	b := &bucket.Bucket{Head: bucket.Head{Marks: marks, Floor: delta.Floor, Debt: delta.Debt}}
	b.Notes = b.Notes.Merge(delta.Entries, f.Store.Capacity())
	sums := map[string]int64{}
	for _, e := range delta.Entries {
		sums[string(e.Item)] += e.Unsent
	}
	for item, n := range sums {
		if n > 0 {
			b.Entries = append(b.Entries, bucket.Entry{Item: item, Score: n})
		} else {
			b.Owed = max(b.Owed, -n)
		}
	}
	b.Sort()
	return b, nil
}

// Correct replaces a bucket with an exact count of the records before its marks,
// and keeps the bucket's users. It returns bucket.ErrMoved if the bucket has
// counted later records.
func (f *Folder) Correct(ctx context.Context, id bucket.ID, exact *bucket.Bucket, spellings []bucket.Note) error {
	f.keeping.Lock()
	defer f.keeping.Unlock()
	if _, err := f.restore(ctx, id, false); err != nil {
		return err
	}
	old, err := f.Store.Load(ctx, id)
	if err != nil {
		return err
	}
	if !exact.Marks.Covers(old.Marks) {
		return bucket.ErrMoved
	}
	exact.Corrected, exact.Notes = true, old.Notes.Extend(spellings, f.Store.Capacity())
	if err := f.Store.Put(ctx, id, old.Version, exact); err != nil {
		return err
	}
	return f.Log.Save(ctx, id, exact.Snapshot(), id.Life(f.Now()))
}
