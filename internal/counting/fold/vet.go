package fold

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// vetAll vets every category that the log or Redis knows of.
func (f *Folder) vetAll(ctx context.Context) error {
	logged, err := f.Log.Categories(ctx)
	if err != nil {
		return err
	}
	cached, err := f.Redis.SMembers(ctx, f.Store.CategoriesKey()).Result()
	for _, category := range slices.Concat(logged, cached, record.Builtin) {
		if err == nil {
			err = f.vet(ctx, category)
		}
	}
	return err
}

// vet discards, once for each category, buckets that have counted records which
// the log does not have: the database is new, or from a backup, and Redis is not.
// Their marks would make followers pass over new records.
func (f *Folder) vet(ctx context.Context, category string) error {
	vetted := f.vetted.Load()
	if _, done := vetted.Load(category); done {
		return nil
	}
	ids := bucket.Readable(category, bucket.MinuteOf(f.Now()))
	heads, err := f.Store.Heads(ctx, ids...)
	if err != nil {
		return err
	}
	partitions, err := f.Log.Partitions(ctx)
	if err != nil {
		return err
	}
	ends := record.Positions{}
	for _, p := range partitions {
		if p.Number < 0 { // Its log knows nothing of the other writers.
			heads = nil
		} else if ends[p.Number] = p.Next; p.Leased {
			ends[p.Number] = p.Inherited
		}
	}
	for i, head := range heads {
		maps.DeleteFunc(head.Marks, func(partition int, _ int64) bool { return partition < 0 })
		if !ends.Covers(head.Marks) {
			if _, err := f.restore(ctx, ids[i], true); err != nil {
				return err
			}
		}
	}
	vetted.Store(category, struct{}{})
	return nil
}

// partitions lists the log's partitions. If it has been rewound, everything is
// vetted and followed afresh. The caller must not hold following.
func (f *Folder) partitions(ctx context.Context) ([]record.Partition, error) {
	partitions, err := f.Log.Partitions(ctx)
	if len(partitions) > 0 && int64(partitions[0].Rewinds) > f.rewinds.Load() {
		f.following.Lock()
		defer f.following.Unlock()
		for _, w := range f.followers {
			f.dismiss(w)
		}
		f.vetted.Store(&sync.Map{})
		f.rebuilding.Store(true)
		f.rewinds.Store(int64(partitions[0].Rewinds))
		f.Suspect()
	}
	return partitions, err
}
