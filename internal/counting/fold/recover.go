package fold

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/pause"
)

// Sync returns once Redis holds every record that the log has now, whoever wrote it.
func (f *Folder) Sync(ctx context.Context) error {
	f.maintenanceMu.Lock()
	defer f.maintenanceMu.Unlock()
	categories, err := f.categories(ctx)
	if err != nil {
		return err
	}
	// This recovery mends whatever the canaries have to report, so they start afresh.
	found, _ := f.canaries.check(ctx, categories)
	lost, err := f.findLost(ctx, f.watermarks.unsaved())
	if err != nil {
		return err
	}
	f.sweep = &sweep{counted: found == wiped || len(lost) > 0}
	if f.sweep.counted {
		f.noteLoss()
	}
	if err := f.recover(ctx, categories, nil); err != nil {
		return err
	}
	for f.sweep != nil {
		if err := f.advanceSweep(ctx); err != nil {
			return err
		}
	}
	f.consumers.stalled.Store(false)
	f.markStarted()
	if _, err := f.categories(ctx); err != nil {
		return err
	}
	return f.config.Store.AnnounceRebuild(ctx, 0)
}

// categories lists every category that the log or Redis knows of.
func (f *Folder) categories(ctx context.Context) ([]string, error) {
	registered, err := f.config.Registered(ctx)
	if err != nil {
		return nil, err
	}
	indexed, err := f.config.Store.Categories(ctx)
	for _, name := range record.Builtin {
		if slices.Contains(indexed, name) {
			f.builtin.Store(name, struct{}{})
		}
	}
	all := slices.Concat(registered, indexed, record.Builtin)
	slices.Sort(all)
	return slices.Compact(all), err
}

// check looks for losses among the canaries, the buckets that readers have reported and
// those that have unsaved flushes. It recovers if it finds one, or if an earlier recovery
// did not finish.
func (f *Folder) check(ctx context.Context, reported []bucket.ID) error {
	categories, err := f.categories(ctx)
	if err != nil {
		return err
	}
	// A Redis that is full refuses canaries, and can still be checked in the other ways.
	found, canaryErr := f.canaries.check(ctx, categories)
	if found != intact || f.recovering.Load() {
		f.sweep = &sweep{counted: found == wiped}
	}
	if found == wiped {
		f.noteLoss()
		f.sweeping.Store(true)
		defer f.announceRebuild(ctx)()
	}
	if found != intact || f.recovering.Load() {
		return errors.Join(canaryErr, f.recover(ctx, categories, reported))
	}

	if f.sweep != nil { // The recovery has been done, and the sweep has yet to reach these.
		if _, _, err := f.snapshotter.restore(ctx, reported); err != nil {
			return err
		}
	}
	lost, err := f.findLost(ctx, slices.Concat(reported, f.watermarks.unsaved()))
	if err == nil && len(lost) > 0 {
		f.noteLoss()
		defer f.announceRebuild(ctx)()
		err = f.recover(ctx, categories, lost)
	}
	return errors.Join(canaryErr, err)
}

func (f *Folder) noteLoss() {
	f.config.Logger.Warn("Redis has lost counts; putting them back")
	f.rebuilds.Add(1)
	f.recovering.Store(true)
}

// recover restores the lost buckets from their snapshots, and counts again every record that is in no
// snapshot. Afterwards, any bucket that has reached its snapshot's marks is complete.
func (f *Folder) recover(ctx context.Context, categories []string, lost []bucket.ID) error {
	rewinds := f.rewinds.Load()
	if _, err := f.partitions(ctx); err != nil {
		return err
	}
	if err := f.validator.validateAll(ctx, categories); err != nil {
		return err
	}
	if _, _, err := f.snapshotter.restore(ctx, lost); err != nil {
		return err
	}
	// Only what is in the snapshots and the log can be recovered. A watermark beyond them, such as that
	// of a writer without a log, would never be reached again.
	f.watermarks.reset()
	if err := f.catchUp(ctx, all); err != nil {
		return err
	}
	if f.rewinds.Load() != rewinds {
		return f.recover(ctx, categories, nil)
	}
	f.watermarks.expire()
	f.recovering.Store(false)
	return nil
}

// announceRebuild keeps a key in Redis that tells other instances' readers of a
// recovery, until end is called. Errors are ignored, because those instances also detect
// the loss by themselves.
func (f *Folder) announceRebuild(ctx context.Context) (end func()) {
	const life = 3 * time.Second
	store := f.config.Store
	_ = store.AnnounceRebuild(ctx, life)
	recovering, done := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause.For(recovering, life/3) {
			_ = store.AnnounceRebuild(ctx, life)
		}
	})
	return func() {
		done()
		renewing.Wait()
		_ = store.AnnounceRebuild(ctx, 0)
	}
}
