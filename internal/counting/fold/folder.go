package fold

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// Config is what a Folder works with.
type Config struct {
	Log       Log
	Snapshots Snapshots
	// Registered lists the categories that have had events.
	Registered func(context.Context) ([]string, error)
	Store      *bucket.Store
	Sketches   *sketch.Pool
	// Now says which minute it is. The background work is paced by the real clock.
	Now    func() time.Time
	Logger *slog.Logger
}

// Folder runs one instance's share of the folding.
type Folder struct {
	config      Config
	snapshotter *snapshotter
	validator   *validator
	watermarks  *watermarks
	consumers   *consumerGroup

	backpressure backpressure

	// maintenanceMu allows one check, checkpoint, recovery or correction at a time, and
	// guards the fields below it. It is taken before the consumer group's lock.
	maintenanceMu  sync.Mutex
	canaries       canaries
	sweep          *sweep // nil unless one is under way
	nextCheck      time.Time
	nextCheckpoint time.Time

	repairs repairRequests

	// While recovering is set, any bucket may lack counts. While only sweeping is set, a bucket lacks
	// counts only if it is behind its snapshot.
	recovering, sweeping atomic.Bool
	rebuilds             atomic.Int64
	rewinds              atomic.Int64 // how many rewinds of the log have been acted on
	builtin              sync.Map     // the set of built-in categories that have had buckets

	started     chan struct{} // closed after the first attempt to recover
	markStarted func()
	stop        context.CancelFunc
	loops       sync.WaitGroup
}

// Start begins folding in the background.
func Start(config Config) *Folder {
	ctx, stop := context.WithCancel(context.Background())
	f := &Folder{config: config, stop: stop, started: make(chan struct{}), repairs: repairRequests{wake: make(chan struct{}, 1)}}
	f.markStarted = sync.OnceFunc(func() { close(f.started) })
	f.snapshotter = &snapshotter{config, config.Sketches.Small()}
	f.validator = newValidator(config, f.snapshotter)
	f.watermarks = newWatermarks(config.Snapshots)
	f.consumers = newConsumerGroup(config.Log, &target{config.Store, f.snapshotter, f.validator, f.watermarks, config.Now, config.Logger})
	f.canaries = newCanaries(config.Store)
	f.recovering.Store(true) // until shown otherwise
	f.loops.Go(func() { f.foldLoop(ctx) })
	f.loops.Go(func() { f.maintenanceLoop(ctx) })
	return f
}

// Close stops the background work, and folds what is left in this instance's
// partitions. What it cannot fold stays in the log for the next to lease them.
func (f *Folder) Close(ctx context.Context) error {
	f.stop()
	f.loops.Wait()
	f.maintenanceMu.Lock()
	defer f.maintenanceMu.Unlock()
	err := f.catchUp(ctx, leased)
	f.consumers.closeAll()
	return errors.Join(err, f.config.Log.Release(ctx))
}

// Lag is how long ago this instance last had nothing left to fold.
func (f *Folder) Lag() time.Duration { return f.consumers.lag() }

// Unsupported returns record.ErrUnsupported while folding is stopped at an entry of the log that needs
// a newer release.
func (f *Folder) Unsupported() error {
	if f.consumers.unsupported.Load() {
		return record.ErrUnsupported
	}
	return nil
}

// Rebuilds is how often this instance has found that Redis lost something.
func (f *Folder) Rebuilds() int64 { return f.rebuilds.Load() }

// Rebuilding reports whether this instance is putting back what Redis has lost.
func (f *Folder) Rebuilding() bool { return f.recovering.Load() || f.sweeping.Load() }

// Categories lists the built-in categories that have had buckets. Unlike the others, they
// need not be registered.
func (f *Folder) Categories() (names []string) {
	for name := range f.builtin.Range {
		names = append(names, name.(string))
	}
	return names
}

// foldLoop advances the consumers until ctx ends.
func (f *Folder) foldLoop(ctx context.Context) {
	tick := time.NewTicker(foldEvery)
	defer tick.Stop()
	logFailure := f.failureLogger(ctx, "counting events into Redis")
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		listed := time.Now()
		partitions, err := f.partitions(ctx)
		if err != nil {
			f.consumers.flushDue(ctx) // What is already in memory can still go out.
		} else if err = f.consumers.advance(ctx, partitions, listed); errors.Is(err, bucket.ErrMoved) {
			f.repairs.request()
			err = nil
		}
		f.backpressure.report(err == nil, f.config.Log.Backlog())
		logFailure(err)
	}
}

// partitions lists the log's partitions. If the log has been rewound, it closes every
// consumer and starts a recovery. The caller must not hold the consumer group's lock.
func (f *Folder) partitions(ctx context.Context) ([]record.Partition, error) {
	partitions, err := f.config.Log.Partitions(ctx)
	if len(partitions) > 0 && int64(partitions[0].Rewinds) > f.rewinds.Load() {
		f.validator.reset()
		f.consumers.closeAll()
		f.recovering.Store(true)
		f.rewinds.Store(int64(partitions[0].Rewinds))
		f.repairs.request()
	}
	return partitions, err
}

// failureLogger returns a function to call with the result of each attempt at some
// work. The function logs the first failure, and the first success after a failure.
func (f *Folder) failureLogger(ctx context.Context, work string) func(error) {
	failing := false
	return func(err error) {
		switch {
		case ctx.Err() != nil || failing == (err != nil):
		case err != nil:
			f.config.Logger.Warn(work+" failed, and will be retried", "error", err)
		default:
			f.config.Logger.Info(work + " works again")
		}
		failing = err != nil
	}
}
