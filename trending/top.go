package trending

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	// An answer older than refreshAge is still served, while a new one is built;
	// past maxAge callers wait for that.
	refreshAge = 300 * time.Millisecond
	maxAge     = 900 * time.Millisecond
	// staleTimeout is how long a caller waits for a new answer before it is given the old
	// one, marked Stale.
	staleTimeout = 2 * time.Second
	maxBuilds    = 512 // running or waiting
)

// view is the latest answer to one query.
type view struct {
	answer atomic.Pointer[answer]

	mu       sync.Mutex
	building *build
}

type answer struct {
	result *Result
	minute int64
	asOf   time.Time
	// sources sums up what it was built from. While that stays, so does the result.
	sources uint64
}

type build struct {
	minute int64
	done   chan struct{}
	answer *answer
	err    error
}

// buildLimits keep a flood of different queries from starving the rest.
type buildLimits struct {
	admitted, running chan struct{}
	unions            *rate.Limiter
}

func newBuildLimits() buildLimits {
	return buildLimits{make(chan struct{}, maxBuilds), make(chan struct{}, max(2, runtime.GOMAXPROCS(0)/2)), rate.NewLimiter(20, 40)}
}

// Top returns a list. While Redis is away it returns the last one that it gave
// for this query, marked Stale, or else ErrUnavailable.
func (e *Engine) Top(ctx context.Context, q Query) (*Result, error) {
	now := e.opts.Now()
	minute := bucket.MinuteOf(now)
	q, err := q.Resolve(now)
	if err != nil {
		return nil, err
	}
	s, err := spanOf(q, minute)
	if err != nil {
		return nil, err
	}
	c := e.caches.Load()
	v := c.view(q)
	last := v.answer.Load()
	if last != nil && last.minute == minute {
		if age := time.Since(last.asOf); age < maxAge {
			if age > refreshAge {
				e.startBuild(c, v, q, s, minute)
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
		b := e.startBuild(c, v, q, s, minute)
		select {
		case <-b.done:
			if b.err != nil {
				return nil, ingest.Unreachable(b.err)
			} else if b.minute == minute {
				return b.answer.result, nil
			}
		case <-serveStale:
			return e.stale(ctx, last.result), nil
		case <-ctx.Done():
			return nil, ingest.Unreachable(ctx.Err())
		}
	}
}

// startBuild returns the view's build under way, starting one if there is none.
func (e *Engine) startBuild(c *caches, v *view, q Query, s span, minute int64) *build {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.building != nil {
		return v.building
	}
	b := &build{minute: minute, done: make(chan struct{})}
	if !e.in.Enter() {
		b.err = ingest.ErrClosed
		close(b.done)
		return b
	}
	v.building = b
	go func() {
		defer e.in.Leave()
		last := v.answer.Load()
		b.err = e.builds.run(func() (err error) {
			b.answer, err = e.answer(e.life, c, q, s, minute, last)
			return err
		})
		if b.err != nil && last != nil {
			b.answer, b.err = &answer{result: e.stale(e.life, last.result), minute: minute, asOf: time.Now()}, nil
		}
		v.mu.Lock()
		defer v.mu.Unlock()
		v.answer.Store(b.answer)
		v.building = nil
		close(b.done)
	}()
	return b
}

func (l buildLimits) run(work func() error) error {
	select {
	case l.admitted <- struct{}{}:
		defer func() { <-l.admitted }()
	default:
		return fault.Unavailable.New("too many different queries are waiting")
	}
	l.running <- struct{}{}
	defer func() { <-l.running }()
	return work()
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
