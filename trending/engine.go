package trending

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/bucket"
	"github.com/trendline/trendline/internal/fault"
	"github.com/trendline/trendline/internal/fold"
	"github.com/trendline/trendline/internal/memlog"
	"github.com/trendline/trendline/internal/record"
	"github.com/trendline/trendline/internal/sketch"
)

// The kinds of error, for errors.Is.
var (
	// ErrInvalid is bad input. Nothing was changed.
	ErrInvalid error = fault.Invalid
	// ErrTooLarge is a batch past its limit.
	ErrTooLarge error = fault.TooLarge
	// ErrConflict is a guard that did not hold.
	ErrConflict error = fault.Conflict
	// ErrUnavailable is overload, or a store that is down. Try again later.
	ErrUnavailable error = fault.Unavailable
	// ErrCursorMoved is the conflict of a cursor that was not at From.
	ErrCursorMoved = record.ErrCursorMoved
)

var errClosed = fault.Unavailable.New("the engine is shutting down")

// sketches is how many summaries can have a count-min sketch at once. A busy
// category needs two or three.
const sketches = 16

// Engine counts events and ranks their items. It is safe for concurrent use.
type Engine struct {
	opts   Options
	log    Log
	store  *bucket.Store
	folder *fold.Folder

	batches    sync.Pool
	categories categorySet
	blocklist  blocklistCache
	caches     atomic.Pointer[caches]
	builds     buildLimits

	// Commits and builds hold open for reading; Close takes it to wait for them.
	open   sync.RWMutex
	closed atomic.Bool
	life   context.Context // of builds, which outlive the caller that started them
	end    context.CancelFunc

	events, refused, hits, misses, boundWidth atomic.Int64
}

// New returns an engine and starts its background work. Redis need not be up yet.
func New(rdb redis.UniversalClient, opts Options) (*Engine, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	e := &Engine{opts: opts, log: opts.Log, store: bucket.NewStore(rdb, opts.Prefix, opts.Capacity, opts.Now), builds: newBuildLimits()}
	if e.log == nil {
		e.log = memlog.New(rdb, opts.Prefix, e.store.CategoriesKey())
	}
	e.life, e.end = context.WithCancel(context.Background())
	e.caches.Store(newCaches(newCopies()))
	e.folder = fold.Start(fold.Config{Log: e.log, Redis: rdb, Prefix: opts.Prefix, Store: e.store,
		Sketches: sketch.NewPool(sketches, opts.SketchWidth, opts.SketchDepth), Now: opts.Now, Logger: opts.Logger})
	return e, nil
}

// Close stops the engine, after sending Redis what it has not yet had. If that
// fails, an engine with a log leaves the rest there for the next, and Close
// returns nil; one without has lost it, and says so.
func (e *Engine) Close(ctx context.Context) error {
	if e.closed.Swap(true) {
		return nil
	}
	e.end()
	e.open.Lock()
	defer e.open.Unlock()
	err := e.folder.Close(ctx)
	if err != nil && e.opts.Log != nil {
		e.opts.Logger.Warn("some events stay in the log, to be counted by the next instance", "error", err)
		return nil
	}
	return err
}

// enter reports whether the engine is open, and if so keeps it open until leave.
func (e *Engine) enter() bool {
	if !e.open.TryRLock() {
		return false
	}
	if e.closed.Load() {
		e.leave()
		return false
	}
	return true
}

func (e *Engine) leave() { e.open.RUnlock() }

// Sync returns once the next query will see every event that was acknowledged,
// by this engine or any that shares its log. It is for tests and batch jobs:
// events show within two seconds without it.
func (e *Engine) Sync(ctx context.Context) error {
	if !e.enter() {
		return errClosed
	}
	defer e.leave()
	err := e.folder.Sync(ctx)
	e.forgetAnswers()
	return unavailable(err)
}

// unavailable gives a kind to the failure of a store.
func unavailable(err error) error {
	if _, hasKind := errors.AsType[*fault.Error](err); err == nil || hasKind {
		return err
	}
	return fault.Unavailable.Wrap(err, "the counts cannot be reached just now")
}

// Stats is one engine's figures, for metrics. The counters run from its start.
type Stats struct {
	Events                 int64 // acknowledged, retractions included
	Refused                int64 // turned away by overload or an outage
	CacheHits, CacheMisses int64 // of Top
	Rebuilds               int64 // times that Redis was found to have lost counts
	// FoldLag is how long ago the engine last had nothing left to fold.
	FoldLag time.Duration
	// BoundWidth is the widest MaxCount - ApproxCount in the latest answer.
	BoundWidth int64
	Rebuilding bool
}

// Stats returns the figures as they stand.
func (e *Engine) Stats() Stats {
	return Stats{
		Events: e.events.Load(), Refused: e.refused.Load(), CacheHits: e.hits.Load(), CacheMisses: e.misses.Load(),
		Rebuilds: e.folder.Rebuilds(), FoldLag: e.folder.Lag(), BoundWidth: e.boundWidth.Load(), Rebuilding: e.folder.Rebuilding(),
	}
}
