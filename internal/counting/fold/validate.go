package fold

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// validator resets to its snapshot each bucket that has counted records which the log does
// not have. That happens when the database is new, or restored from a backup, while Redis
// has kept its data. The marks of such a bucket would make consumers skip new records.
//
// A series is validated once, before it is counted into, and again after the log is rewound.
type validator struct {
	config      Config
	snapshotter *snapshotter
	progress    atomic.Pointer[validation]
}

type validation struct {
	series sync.Map    // the set of series that are done
	all    atomic.Bool // every series that Redis had is done
}

func newValidator(config Config, snapshotter *snapshotter) *validator {
	v := &validator{config: config, snapshotter: snapshotter}
	v.reset()
	return v
}

func (v *validator) reset() { v.progress.Store(&validation{}) }

// validateAll validates every series of some categories.
func (v *validator) validateAll(ctx context.Context, categories []string) error {
	progress := v.progress.Load()
	if progress.all.Load() {
		return nil
	}
	for _, category := range categories {
		all, err := v.config.Store.SeriesOf(ctx, category)
		for _, series := range all {
			if err == nil {
				err = v.validateSeries(ctx, progress, series)
			}
		}
		if err != nil {
			return err
		}
	}
	progress.all.Store(true)
	progress.series.Clear()
	return nil
}

// validate validates the series of some buckets.
func (v *validator) validate(ctx context.Context, ids []bucket.ID) error {
	progress := v.progress.Load()
	for _, id := range ids {
		if err := v.validateSeries(ctx, progress, id.Series); err != nil {
			return err
		}
	}
	return nil
}

func (v *validator) validateSeries(ctx context.Context, progress *validation, series string) error {
	if _, done := progress.series.Load(series); done || progress.all.Load() {
		return nil
	}
	ids := bucket.Readable(series, bucket.MinuteOf(v.config.Now()))
	heads, err := v.config.Store.Heads(ctx, ids...)
	if err == nil && slices.ContainsFunc(heads, func(head bucket.Head) bool { return len(head.Marks) > 0 }) {
		err = v.resetAheadOfLog(ctx, ids, heads)
	}
	if err == nil {
		progress.series.Store(series, struct{}{})
	}
	return err
}

func (v *validator) resetAheadOfLog(ctx context.Context, ids []bucket.ID, heads []bucket.Head) error {
	partitions, err := v.config.Log.Partitions(ctx)
	if err != nil {
		return err
	}
	ends := record.Positions{}
	for _, p := range partitions {
		if p.Number < 0 { // An in-memory log knows nothing of the other writers' records.
			return nil
		} else if ends[p.Number] = p.Next; p.Leased {
			ends[p.Number] = p.Inherited
		}
	}
	var ahead []bucket.ID
	for i, head := range heads {
		maps.DeleteFunc(head.Marks, func(partition int, _ int64) bool { return partition < 0 })
		if !ends.Covers(head.Marks) {
			ahead = append(ahead, ids[i])
		}
	}
	return v.snapshotter.reset(ctx, ahead)
}
