package trending

import (
	"context"
	"sync/atomic"

	golru "github.com/hashicorp/golang-lru/v2"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

// The kinds of error, for errors.Is.
var (
	// ErrInvalid is bad input. Nothing was changed.
	ErrInvalid error = fault.Invalid
	// ErrTooLarge is more events than one call takes, which is some millions of different ones.
	ErrTooLarge error = fault.TooLarge
	// ErrNotFound is a category that does not exist.
	ErrNotFound error = fault.NotFound
	// ErrUnavailable is overload, a Redis that is down, or a closed Engine.
	ErrUnavailable error = fault.Unavailable
)

// Engine counts events and ranks their items. It is safe for concurrent use.
type Engine struct {
	pipeline *ingest.Pipeline
	opts     Options

	blocklist  blocklistCache
	views      *golru.Cache[viewKey, *view]
	buckets    *bucketCache
	queues     buildQueues
	generation atomic.Int64

	life context.Context // the context of builds, which outlive the caller that started them
	stop context.CancelFunc

	hits, misses, unions, merges, boundWidth atomic.Int64
}

// New returns an engine and starts its background work. Redis need not be up yet.
func New(rdb redis.UniversalClient, opts Options) (*Engine, error) {
	in, err := ingest.Start(rdb, ingest.Storage{}, ingest.Config(opts))
	if err != nil {
		return nil, err
	}
	return Over(in), nil
}

// Over is how the Trendline server gets an engine over its durable log. Other
// programs cannot make its argument, and use New.
func Over(in *ingest.Pipeline) *Engine {
	e := &Engine{pipeline: in, opts: Options(in.Config()), buckets: newBucketCache(), queues: newBuildQueues()}
	e.life, e.stop = context.WithCancel(context.Background())
	e.views, _ = golru.New[viewKey, *view](viewsKept) // Fails only for a size of 0.
	return e
}

// Close stops the engine, after sending Redis the events that it has not yet
// had. An error means that those are lost. It leaves the Redis client open.
func (e *Engine) Close(ctx context.Context) error {
	e.stop()
	return e.pipeline.Close(ctx)
}

// Sync returns once the next query will see every event that Add has taken. It
// is for tests and batch jobs: events show within two seconds without it.
func (e *Engine) Sync(ctx context.Context) error {
	defer e.invalidateAnswers()
	return e.pipeline.Sync(ctx)
}
