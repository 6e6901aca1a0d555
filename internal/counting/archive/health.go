package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/trendline/trendline/internal/platform/pause"
)

// health is what this instance knows to be wrong with the store.
type health struct {
	missing, claimed atomic.Bool
	// sampled says that the oldest and the newest file have been found.
	sampled atomic.Bool
	// suspect is the path of the file that a reader last missed.
	suspect atomic.Pointer[string]
}

// Missing reports whether the store was last found to lack files that the manifest names.
func (a *Archive) Missing() bool { return a.health.missing.Load() }

// ClaimedElsewhere reports whether the archive was last found to be another database's.
func (a *Archive) ClaimedElsewhere() bool { return a.health.claimed.Load() }

// Watch calls Inspect once an interval until ctx ends.
func (a *Archive) Watch(ctx context.Context) {
	for pause.For(ctx, a.opts.Interval) {
		a.Inspect(ctx)
	}
}

// Inspect brings Missing and ClaimedElsewhere up to date, and logs what is wrong. It only reads,
// and learns nothing from a store or a database that does not answer.
func (a *Archive) Inspect(ctx context.Context) {
	marker, err := a.findMarker(ctx)
	if err == nil && marker != "" {
		_, failed := a.checkClaim(ctx, marker)
		a.updateFlag(&a.health.claimed, failed, errClaimed, "archiving has stopped")
		err = a.findFiles(ctx)
	}
	a.updateFlag(&a.health.missing, err, ErrMissing, "the archive is missing or incomplete, so exact counts of its hours fail")
}

// updateFlag updates a flag of health after a check that returned err. It clears the flag after a success,
// and sets it if err is fault, logging the message the first time.
func (a *Archive) updateFlag(flag *atomic.Bool, err, fault error, message string) {
	if err == nil {
		flag.Store(false)
	} else if errors.Is(err, fault) && !flag.Swap(true) {
		a.opts.Logger.Error(message, "error", err)
	}
}

// findFiles looks for the file that a reader last missed. It also looks for the oldest and the newest
// file until it has once found both, since a copy of the archive that was cut short or made too early
// is most likely to lack those.
func (a *Archive) findFiles(ctx context.Context) error {
	var files []file
	var err error
	suspect := a.health.suspect.Load()
	if suspect != nil {
		files, err = listFiles(ctx, a.db.Read, `WHERE path = $1`, *suspect)
	}
	if err == nil && len(files) == 0 && !a.health.sampled.Load() {
		files, err = listFiles(ctx, a.db.Read, `WHERE path IN ((SELECT path FROM tl_archive_files ORDER BY stored_at LIMIT 1),
			(SELECT path FROM tl_archive_files ORDER BY stored_at DESC LIMIT 1))`)
		defer func() { a.health.sampled.Store(err == nil) }()
	}
	var buf bytes.Buffer
	for _, f := range files {
		if err == nil {
			err = a.load(ctx, f, &buf)
		}
	}
	if err == nil {
		a.health.suspect.CompareAndSwap(suspect, nil)
	}
	return err
}

// missed records that a reader did not find a file, and returns the cause for its error.
func (a *Archive) missed(path string) error {
	a.health.suspect.Store(&path)
	return fmt.Errorf("%w from %s", ErrMissing, a.store.locate(""))
}
