package exact

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/trending"
)

// plan checks a query, and returns its result, as yet without items, and its job.
func plan(q trending.Query, now time.Time) (*trending.Result, job, error) {
	window := q.Window
	if window > time.Hour && q.Start.IsZero() && q.End.IsZero() { // As a range, it may exceed the engine's longest window.
		q.Window, q.Start = 0, now.Truncate(time.Minute).Add(time.Minute-window)
	}
	q, err := q.Resolve(now)
	switch {
	case err != nil:
		return nil, job{}, err
	case q.By == trending.ByRising:
		return nil, job{}, fault.Invalid.New("by: an exact count ranks by count, decay or users; by=rising is an estimate, so leave out exact")
	case record.Transient(q.Category):
		return nil, job{}, fault.Invalid.New("category: %q is never archived, so it has no exact count", q.Category)
	case q.End.Year() > 9999:
		return nil, job{}, fault.Invalid.New("end: must be before the last minute of the year 9999")
	}
	r := &trending.Result{Category: q.Category, By: q.By, Exact: true, Start: q.Start, End: q.End, Scope: record.ScopeFields(q.Scope)}
	if window > 0 || q.Window > 0 {
		r.Window = wire.FormatDuration(q.End.Sub(q.Start))
	}
	to := q.End.Unix() / 60
	return r, job{From: q.Start.Unix() / 60, To: to, Scope: q.Scope, Limit: q.K, Decay: q.By == trending.ByDecay, Newest: min(to-1, now.Unix()/60),
		HalfLife: q.HalfLife.Minutes(), ByUsers: q.By == trending.ByUsers, Users: q.By != trending.ByUsers, Spellings: q.Category == trending.Hashtag}, nil
}

// Files returns where the archive keeps a query's range, less what is still in the log.
// A scope's files also hold the category's other scopes.
func (c *Counter) Files(ctx context.Context, q trending.Query) ([]string, error) {
	r, j, err := plan(q, c.opts.Now())
	if err != nil {
		return nil, err
	}
	return c.archive.Locate(ctx, record.Series(r.Category, j.Scope), j.From, j.To)
}
