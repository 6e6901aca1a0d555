package trending

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/internal/platform/tracing"
)

const (
	viewsKept = 512
	// maxQueued is how many callers may each have a build of one view waiting for its turn.
	maxQueued = 4
	// A list is costly if the number of its buckets, times its length, is more than cheapCells.
	cheapCells = 12_000
)

// view is the cache entry for one query. It holds the latest answer, and the builds that are making the
// next.
//
// A build waits in a fair.Queue, behind the other builds of the caller that started it. Other callers
// normally join it only once it runs, so that they do not wait behind that caller's other lists.
type view struct {
	answer atomic.Pointer[answer]

	mu      sync.Mutex
	queued  map[string]*build // by caller
	running *build
}

// viewKey identifies a view. It includes the log positions of the category's latest removal, so that no
// answer from before the removal is served again, even as a stale one.
type viewKey struct {
	Query
	removal string
}

// build is one attempt to make an answer, which several callers may wait for.
type build struct {
	done   chan struct{}
	answer *answer
	err    error
	trace  tracing.Shared
}

// buildQueues keep costly lists from holding up cheap ones, and one caller from holding up the rest.
type buildQueues struct{ cheap, costly *fair.Queue }

func newBuildQueues() buildQueues {
	n := max(2, runtime.GOMAXPROCS(0)/2)
	return buildQueues{cheap: fair.NewQueue(2*n, n), costly: fair.NewQueue(n, n/2)}
}

// of returns the queue for a request, given the last answer to it if there is one.
func (qs buildQueues) of(req request, last *answer) *fair.Queue {
	if req.By == ByRising || req.By == ByUsers || len(req.buckets(""))*req.K > cheapCells || (last != nil && last.merged) {
		return qs.costly
	}
	return qs.cheap
}

// view returns the view of a resolved query.
func (e *Engine) view(q Query) *view {
	if q.Window != 0 { // It is the same query when its window has moved on.
		q.Start, q.End = time.Time{}, time.Time{}
	}
	key := viewKey{q, e.pipeline.Removal(q.Category).String()}
	v, found := e.views.Get(key)
	if !found {
		v = &view{queued: map[string]*build{}}
		if other, found, _ := e.views.PeekOrAdd(key, v); found {
			return other
		}
	}
	return v
}

// startBuild returns a build of the view that the caller can wait for, starting one if need be.
// wait is the zero Step if the caller will not wait.
func (e *Engine) startBuild(v *view, req request, caller string, wait tracing.Step) *build {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.running != nil {
		v.running.trace.Join(wait)
		return v.running
	}
	for other, b := range v.queued {
		if other == caller || (len(v.queued) >= maxQueued && v.queued[caller] == nil) {
			b.trace.Join(wait)
			return b
		}
	}
	b := &build{done: make(chan struct{})}
	if !e.pipeline.Enter() {
		b.err = ingest.ErrClosed
		close(b.done)
		return b
	}
	v.queued[caller] = b
	b.trace.Join(wait)
	go func() {
		defer e.pipeline.Leave()
		e.runBuild(v, b, req, caller)
	}()
	return b
}

func (e *Engine) runBuild(v *view, b *build, req request, caller string) {
	asked, last := time.Now(), v.answer.Load()
	b.err = e.queues.of(req, last).Run(e.life, caller, func() (err error) {
		if last = v.answer.Load(); last != nil && last.epoch == req.epoch && last.asOf.After(asked) {
			b.answer = last // Another caller's turn came first.
			return nil
		}
		v.mu.Lock()
		v.running = b
		v.mu.Unlock()
		b.answer, err = e.answer(b.trace.Attach(e.life), req, last)
		return err
	})
	if b.err != nil && last != nil && !errors.Is(b.err, ErrInvalid) {
		b.answer, b.err = &answer{result: e.stale(e.life, last.result), epoch: req.epoch, asOf: time.Now()}, nil
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	if v.running == b { // A build that never ran has no new answer for other callers.
		v.answer.Store(b.answer)
		v.running = nil
	}
	delete(v.queued, caller)
	close(b.done)
}
