package fanout

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/store"
)

// interval lets changes gather, so that a busy timeline is written once for many tweets.
const interval = time.Second

// Fanout is one instance's part in fan-out.
type Fanout struct {
	db    *store.DB
	log   *changelog.Log
	cache *homecache.Cache
	name  string
	// rate bounds the deliveries a second of all workers, and pace is this one's part of it.
	rate int
	pace *rate.Limiter

	share   atomic.Pointer[share]
	running chan struct{} // held for a pass
	// mark is the lowest mark of any shard after the last pass.
	mark       atomic.Int64
	deliveries atomic.Int64
}

// New returns a fan-out that makes at most perSecond deliveries.
func New(db *store.DB, log *changelog.Log, cache *homecache.Cache, perSecond int) *Fanout {
	f := &Fanout{db: db, log: log, cache: cache, name: homecache.RandomName(), running: make(chan struct{}, 1),
		rate: perSecond, pace: rate.NewLimiter(rate.Limit(perSecond), homecache.BatchCost)}
	f.share.Store(&noShards)
	f.mark.Store(math.MaxInt64)
	return f
}

// Deliveries returns how many ids this instance has added to timelines.
func (f *Fanout) Deliveries() int64 { return f.deliveries.Load() }

// Backlog returns how many changes some shard lacks, and when the oldest was made.
func (f *Fanout) Backlog() (changes int64, since time.Time) { return f.log.Backlog(f.mark.Load()) }

// CatchUp returns once every shard holds the changes up to head. It does the work
// itself, for other workers' shards too.
func (f *Fanout) CatchUp(ctx context.Context, head store.Head) (err error) {
	for done := false; err == nil && !done; {
		_, err = f.pass(ctx, allShards)
		done = f.mark.Load() >= min(head.Seq, f.log.Head().Seq)
	}
	return fault.Unavailable.Cover(err, "Redis did not answer")
}

// Run runs until life ends. Without work it takes no shards, and only watches the marks.
func (f *Fanout) Run(life context.Context, work bool, logger *slog.Logger) {
	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	upkeep.Go(func() { f.keepUp(life, work) })
	for failing, more := false, false; more || pause.For(life, interval); {
		var err error
		more, err = f.pass(life, *f.share.Load())
		if err != nil && !failing && life.Err() == nil {
			logger.Warn("fan-out is held up; timelines stay right, but may be slower", "error", err)
		}
		failing = err != nil
		more = more && !failing
	}
}

// pass reads the marks of all shards, and runs a round for each shard in own that is behind. more says that a
// round reached its size limit, and left changes for the next pass.
func (f *Fanout) pass(ctx context.Context, own share) (more bool, err error) {
	select {
	case f.running <- struct{}{}:
		defer func() { <-f.running }()
	case <-ctx.Done():
		return false, store.Unavailable(ctx.Err())
	}
	states, failure := f.cache.Marks(ctx)
	head, err := f.log.Refresh(ctx) // The log is read after the marks, so a mark can be ahead of it only if SQL has lost commits.
	if err != nil {
		return false, err
	}
	lowest := head.Seq
	// Shards at one mark share a round, so one that is stuck holds up no other.
	groups := map[int64][]homecache.ShardState{head.Seq: nil}
	for _, state := range states {
		switch {
		case state.Epoch != head.Epoch: // The shard is already void. Storing a timeline there starts it afresh.
		case state.Begun > head.Seq: // Redis remembers what SQL has lost.
			return false, f.log.Renew(ctx, head.Epoch)
		case own.has(state.Shard):
			groups[state.Mark] = append(groups[state.Mark], state)
		default:
			lowest = min(lowest, state.Mark)
		}
	}
	marks := slices.Sorted(maps.Keys(groups))
	for i, mark := range marks[:len(marks)-1] {
		// A group of shards advances only to the next group's mark, and then joins that group.
		next := marks[i+1]
		reached, err := f.round(ctx, groups[mark], head.Epoch, next)
		if failure = errors.Join(failure, err); reached != next {
			lowest, more = min(lowest, reached), more || (mark < reached && reached < next)
			continue
		}
		for _, state := range groups[mark] {
			state.Mark = next
			groups[next] = append(groups[next], state)
		}
	}
	if failure != nil { // A shard that cannot be reached is no further on than it was.
		lowest = min(lowest, f.mark.Load())
	}
	f.mark.Store(lowest)
	return more, failure
}
