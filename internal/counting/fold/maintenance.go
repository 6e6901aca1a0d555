package fold

import (
	"context"
	"errors"
	"time"
)

const (
	checkEvery = 2 * time.Second
	// The time between checkpoints is checkpointShare times as long as the last one took, within these
	// bounds.
	minCheckpointPeriod = 5 * time.Second
	maxCheckpointPeriod = 15 * time.Second
	checkpointShare     = 8
)

// maintenanceLoop runs the checks, the checkpoints and the sweep until ctx ends.
func (f *Folder) maintenanceLoop(ctx context.Context) {
	tick := time.NewTicker(checkEvery / 4)
	defer tick.Stop()
	logFailure := f.failureLogger(ctx, "checking and saving the counts in Redis")
	for ctx.Err() == nil {
		more, err := f.maintain(ctx)
		f.markStarted()
		logFailure(err)
		wake := f.repairs.wake
		if err != nil { // Readers must not make it retry in a tight loop.
			wake = nil
		} else if more {
			continue
		}
		select {
		case <-ctx.Done():
		case <-tick.C:
		case <-wake:
		}
	}
}

// maintain does the work that is due, and one step of the sweep if one is under way. It
// reports whether the sweep has more to do.
func (f *Folder) maintain(ctx context.Context) (more bool, err error) {
	f.maintenanceMu.Lock()
	defer f.maintenanceMu.Unlock()
	if reported, requested := f.repairs.take(); requested || f.recovering.Load() || !time.Now().Before(f.nextCheck) {
		f.nextCheck, err = time.Now().Add(checkEvery), f.check(ctx, reported)
	}
	if f.recovering.Load() {
		return false, err
	}
	if began := time.Now(); !began.Before(f.nextCheckpoint) {
		err = errors.Join(err, f.checkpointAll(ctx))
		f.nextCheckpoint = began.Add(min(max(minCheckpointPeriod, checkpointShare*time.Since(began)), maxCheckpointPeriod))
	}
	if f.sweep != nil {
		err = errors.Join(err, f.advanceSweep(ctx))
	}
	return f.sweep != nil, err
}
