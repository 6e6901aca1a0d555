package trending

import (
	"context"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/internal/platform/tracing"
)

const (
	// A cached answer that is older than refreshAge is still served, while a new one is built. Once it
	// is older than maxAge, callers wait for the new one.
	refreshAge = 250 * time.Millisecond
	maxAge     = 600 * time.Millisecond
	// staleTimeout is how long a caller waits for a new answer before it is given the old
	// one, marked Stale.
	staleTimeout = 2 * time.Second
)

// Top returns a list. While Redis is away it returns the last one that it gave
// for this query, marked Stale, or else ErrUnavailable.
func (e *Engine) Top(ctx context.Context, q Query) (*Result, error) {
	req, err := e.newRequest(q)
	if err != nil {
		return nil, err
	}
	v := e.view(req.Query)
	last := v.answer.Load()
	if last != nil && last.epoch == req.epoch {
		if age := time.Since(last.asOf); age < maxAge {
			if age > refreshAge {
				e.startBuild(v, req, fair.Caller(ctx), tracing.Step{})
			}
			e.hits.Add(1)
			return last.result, nil
		}
	}

	e.misses.Add(1)
	var serveStale <-chan time.Time
	if last != nil && last.result.Stale {
		serveStale = time.After(staleTimeout / 10)
	} else if last != nil {
		serveStale = time.After(staleTimeout)
	}
	for {
		_, wait := tracing.Start(ctx, tracing.Queue, "wait for list")
		b := e.startBuild(v, req, fair.Caller(ctx), wait)
		select {
		case <-b.done:
			b.trace.End(wait, b.err)
			if b.err != nil {
				return nil, ingest.Unreachable(b.err)
			} else if b.answer.minute == req.minute && b.answer.generation >= req.generation {
				return b.answer.result, nil
			}
		case <-serveStale:
			b.trace.End(wait, nil)
			return e.stale(ctx, last.result), nil
		case <-ctx.Done():
			b.trace.End(wait, ctx.Err())
			return nil, ingest.Unreachable(ctx.Err())
		}
	}
}

// invalidateAnswers makes the next query read Redis and the blocklist afresh. The old
// answers are kept, to be served as stale if that fails.
func (e *Engine) invalidateAnswers() {
	e.blocklist.expire()
	e.generation.Add(1)
}

// stale returns an old result marked as such, without the items blocked since.
func (e *Engine) stale(ctx context.Context, old *Result) *Result {
	r := *old
	r.Stale, r.Exact = true, false
	if list, err := e.currentBlocklist(ctx); err == nil {
		r.Items = slices.DeleteFunc(slices.Clone(r.Items), func(item Item) bool { return list.Items[r.Category][item.Key] })
		for i := range r.Items {
			r.Items[i].Rank = i + 1
		}
	}
	return &r
}
