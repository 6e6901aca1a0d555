package archive

import (
	"context"
	"sync"

	"github.com/trendline/trendline/internal/platform/pause"
)

// Repeat runs work once an interval until ctx ends, and logs its errors. Of the
// instances that repeat one job, usually only one runs it at a time, and another
// takes over within three intervals of that one's death.
func (a *Archive) Repeat(ctx context.Context, job string, work func(context.Context) error) {
	for pause.For(ctx, a.opts.Interval) {
		if err := a.runWithLease(ctx, job, work); err != nil && ctx.Err() == nil {
			a.opts.Logger.Error("a background job failed, and will be tried again", "job", job, "error", err)
		}
	}
}

// runWithLease takes a job's lease and runs work, renewing the lease meanwhile. It
// does nothing if the lease is already held.
func (a *Archive) runWithLease(ctx context.Context, job string, work func(context.Context) error) error {
	// A lease that ends too far ahead was taken by a wrong clock, and counts as expired.
	err := execOne(ctx, a.db.Write, `INSERT INTO tl_archive_turns AS t (job, lease_until) VALUES ($1, $2)
		ON CONFLICT (job) DO UPDATE SET lease_until = $2 WHERE t.lease_until <= $3 OR t.lease_until > $4`,
		job, a.inMillis(a.opts.Interval), a.inMillis(0), a.inMillis(4*a.opts.Interval))
	if err != nil {
		return unlessRaced(err)
	}
	working, done := context.WithCancel(ctx)
	var renewer sync.WaitGroup
	defer renewer.Wait()
	defer done()
	renewer.Go(func() {
		for pause.For(working, a.opts.Interval/2) {
			// Should this fail, a second instance repeats the work, harmlessly.
			_, _ = a.db.Write.ExecContext(ctx, `UPDATE tl_archive_turns SET lease_until = $1 WHERE job = $2`, a.inMillis(a.opts.Interval), job)
		}
	})
	return work(ctx)
}
