package fold

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// keepLoop checkpoints, looks for losses, and recovers from them.
func (f *Folder) keepLoop(ctx context.Context) {
	tick := time.NewTicker(auditEvery / 2)
	defer tick.Stop()
	complain := f.complainer(ctx, "checking and saving the counts in Redis")
	var audited, saved time.Time
	for suspicious := false; ; {
		f.keeping.Lock()
		var err error
		if suspicious || f.rebuilding.Load() || time.Since(audited) >= auditEvery {
			audited, err = time.Now(), f.audit(ctx)
		}
		if err == nil && time.Since(saved) >= checkpointEvery {
			saved, err = time.Now(), errors.Join(f.checkpointAll(ctx), f.readCatalog(ctx))
		}
		f.keeping.Unlock()
		f.markStarted()
		complain(err)

		suspicion := f.suspicion
		if err != nil { // Readers must not make it retry in a tight loop.
			suspicion = nil
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			suspicious = false
		case <-suspicion:
			suspicious = true
		}
	}
}

// Suspect asks for an audit soon.
func (f *Folder) Suspect() {
	select {
	case f.suspicion <- struct{}{}:
	default:
	}
}

// audit recovers if Redis has lost anything, or an earlier recovery did not end.
func (f *Folder) audit(ctx context.Context) error {
	if !f.rebuilding.Load() {
		lost, err := f.findLost(ctx)
		if err != nil || len(lost) == 0 {
			return err
		}
		f.Logger.Warn("Redis has lost counts; putting them back", "buckets", len(lost))
		f.rebuilds.Add(1)
		f.rebuilding.Store(true)
		defer f.announce(ctx)()
	}
	return f.recover(ctx)
}

func (f *Folder) readCatalog(ctx context.Context) error {
	catalog, err := f.Log.Catalog(ctx)
	for id, marks := range catalog {
		f.seen.join(id, marks)
	}
	return err
}

// findLost returns the buckets that are damaged, or behind the marks they had.
func (f *Folder) findLost(ctx context.Context) ([]bucket.ID, error) {
	var lost []bucket.ID
	for _, ids := range f.seen.live(f.Now()) {
		known := f.seen.of(ids)
		heads, err := f.Store.Heads(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for i := range heads {
			if !heads[i].Holds(known[i]) {
				lost = append(lost, ids[i])
			}
		}
	}
	return lost, nil
}

// Rebuilding reports whether this instance is putting back what Redis has lost.
func (f *Folder) Rebuilding() bool { return f.rebuilding.Load() }

// Categories lists the categories that this instance knows to have buckets.
func (f *Folder) Categories() []string { return slices.Collect(maps.Keys(f.seen.live(f.Now()))) }
