package archive

import (
	"context"
	"errors"
	"time"
)

// Run makes passes until ctx ends. Any number of instances may run it: they
// take turns, and are correct even when they do not.
func (a *Archive) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(a.opts.Interval):
		}
		// A claim that lies too far ahead was made by a wrong clock.
		err := execOne(ctx, a.db.Write, `UPDATE tl_archive SET busy_until = $1 WHERE busy_until <= $2 OR busy_until > $3`,
			a.inMillis(a.opts.Interval), a.inMillis(0), a.inMillis(4*a.opts.Interval))
		if err == nil {
			err = a.Pass(ctx)
		}
		if unlessRaced(err) != nil && ctx.Err() == nil {
			a.opts.Logger.Error("archiving failed, and will be tried again", "error", err)
		}
	}
}

// Pass moves what is due out of the log, compacts, applies retention and
// deletes old trash. It leaves to another worker what that one is already doing.
func (a *Archive) Pass(ctx context.Context) error {
	if a.opts.KeepLog {
		return nil
	}
	if err := a.checkHome(ctx); err != nil {
		return unlessRaced(err)
	}
	t := newTable()
	return errors.Join(unlessRaced(a.move(ctx, t)), unlessRaced(a.expire(ctx)), unlessRaced(a.compact(ctx, t)), a.sweep(ctx))
}

func unlessRaced(err error) error {
	if errors.Is(err, errRaced) {
		return nil
	}
	return err
}
