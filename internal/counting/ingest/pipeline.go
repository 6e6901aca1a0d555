package ingest

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/fold"
	"github.com/trendline/trendline/internal/counting/memlog"
	"github.com/trendline/trendline/internal/counting/sketch"
	"github.com/trendline/trendline/internal/platform/fault"
)

// ErrClosed refuses work once Close has begun.
var ErrClosed = fault.Unavailable.New("the engine is shutting down")

// sketches is how many summaries can have a count-min sketch at once. A busy
// category needs two or three.
const sketches = 16

// Pipeline takes events into the log and Redis. It is safe for concurrent use.
type Pipeline struct {
	Storage
	Store  *bucket.Store
	Folder *fold.Folder

	config   Config
	durable  bool
	batches  sync.Pool
	settings *settingsCache

	// Work under way holds open for reading; Close takes it to wait for that.
	open   sync.RWMutex
	closed atomic.Bool

	events, refused, unscoped atomic.Int64
	// interruptions is the latest record.Receipt.Interruptions after which the settings were read
	// again.
	interruptions atomic.Int64
}

// Start starts the background work. Redis need not be up yet. With the zero Storage,
// events are kept in memory until Redis has them.
func Start(rdb redis.UniversalClient, storage Storage, config Config) (*Pipeline, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	store := bucket.NewStore(rdb, bucket.Config{Prefix: config.Prefix, Capacity: config.Capacity, ScopeCapacity: config.ScopeCapacity, Now: config.Now})
	p := &Pipeline{Storage: storage, Store: store, config: config, durable: storage.Log != nil}
	if !p.durable {
		memory := memlog.New(rdb, config.Prefix, p.Store.CategoriesKey())
		p.Storage = Storage{memory, memlog.NoSnapshots{}, memory}
	}
	p.Folder = fold.Start(fold.Config{Log: p.Log, Snapshots: p.Snapshots, Registered: p.Registry.Categories, Store: store,
		Sketches: sketch.NewPool(sketches, config.SketchWidth, config.SketchDepth), Now: config.Now, Logger: config.Logger})
	p.settings = startSettingsCache(p.Registry)
	return p, nil
}

// Config returns the settings, with their defaults filled in.
func (p *Pipeline) Config() Config { return p.config }

// Close sends Redis what it has not yet had. If that fails, a durable log keeps
// the rest for the next instance, and Close returns nil.
func (p *Pipeline) Close(ctx context.Context) error {
	if p.closed.Swap(true) {
		return nil
	}
	p.open.Lock()
	defer p.open.Unlock()
	p.settings.close()
	err := p.Folder.Close(ctx)
	if err != nil && p.durable {
		p.config.Logger.Warn("some events stay in the log, to be counted by the next instance", "error", err)
		return nil
	}
	return err
}

// Enter reports whether the pipeline is open, and if so keeps it open until Leave.
func (p *Pipeline) Enter() bool {
	if !p.open.TryRLock() {
		return false
	}
	if p.closed.Load() {
		p.Leave()
		return false
	}
	return true
}

// Leave ends what Enter began.
func (p *Pipeline) Leave() { p.open.RUnlock() }

// Sync returns once Redis holds every event that was acknowledged, by this
// instance or any that shares its log.
func (p *Pipeline) Sync(ctx context.Context) error {
	if !p.Enter() {
		return ErrClosed
	}
	defer p.Leave()
	if err := p.settings.refresh(ctx); err != nil {
		return err
	}
	return Unreachable(p.Folder.Sync(ctx))
}

// Totals returns how many events have been acknowledged, how many were turned away by overload or
// an outage, and how many have missed a scope because of the limit on scopes.
func (p *Pipeline) Totals() (events, refused, unscoped int64) {
	return p.events.Load(), p.refused.Load(), p.unscoped.Load()
}

// Unreachable turns a failure of Redis or SQL into fault.Unavailable. It keeps nil, and an error that
// already has a kind.
func Unreachable(err error) error {
	return fault.Unavailable.Cover(err, "the counts cannot be reached just now")
}
