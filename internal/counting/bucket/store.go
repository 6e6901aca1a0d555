package bucket

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/scripts/lua"
)

var (
	addScript      = redis.NewScript(lua.Source("topk_add"))
	noteScript     = redis.NewScript(lua.Source("topk_note"))
	putNotesScript = redis.NewScript(lua.Source("topk_put_notes"))
	headsScript    = redis.NewScript(lua.Source("topk_heads"))
	itemScript     = redis.NewScript(lua.Source("topk_item"))
	dumpScript     = redis.NewScript(lua.Source("topk_dump"))
	putScript      = redis.NewScript(lua.Source("topk_put"))
	rankScript     = redis.NewScript(lua.Source("topk_rank"))
)

// ErrMoved reports that a bucket was not as its caller last saw it, and so was left alone.
var ErrMoved = errors.New("the bucket has changed")

// callTimeout ends the wait for a Redis that has stopped answering.
const callTimeout = 5 * time.Second

// Config is what a Store works with.
type Config struct {
	// Prefix starts every key.
	Prefix string
	// Capacity is how many items a category's bucket lists, and ScopeCapacity a scope's.
	Capacity, ScopeCapacity int
	Now                     func() time.Time
}

// Store reads and writes buckets.
type Store struct {
	rdb    redis.UniversalClient
	config Config
	// watched has the categories that were last given to Watch.
	watched atomic.Pointer[[]string]
}

// NewStore returns a store on a Redis, which need not be up yet.
func NewStore(rdb redis.UniversalClient, config Config) *Store {
	return &Store{rdb: rdb, config: config}
}

// CapacityOf is how many items a bucket lists.
func (s *Store) CapacityOf(id ID) int { return s.limits(id).capacity }

// limits bounds the size of a bucket.
type limits struct {
	capacity int
	// usersBytes is the budget for the sets of users that are kept at full accuracy. A category's
	// budget holds over a hundred sets of the largest size, and a scope's over a dozen.
	usersBytes int
}

func (s *Store) limits(id ID) limits {
	if id.Scoped() {
		return limits{s.config.ScopeCapacity, 16 << 10}
	}
	return limits{s.config.Capacity, 132 << 10}
}

// spend charges the budget for a set of users, and reports whether it had run out, so
// that the set must be made coarse. A set no larger than a coarse one is free.
func (l *limits) spend(bytes int) (exhausted bool) {
	if exhausted = l.usersBytes <= 0; bytes > hll.CoarseSize {
		l.usersBytes -= bytes
	}
	return exhausted
}

func (s *Store) run(ctx context.Context, script *redis.Script, keys []string, args ...any) *redis.Cmd {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return script.Run(ctx, s.rdb, keys, args...)
}

// pipeline sends the commands that queue adds in one round trip. The commands must be safe to repeat:
// if Redis lacks a script, pipeline loads the scripts and sends them all again. A nil reply is not an
// error.
func (s *Store) pipeline(ctx context.Context, begin func() redis.Pipeliner, queue func(context.Context, redis.Pipeliner)) ([]redis.Cmder, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for loaded := false; ; loaded = true {
		pipe := begin()
		queue(ctx, pipe)
		replies, err := pipe.Exec(ctx)
		if i := slices.IndexFunc(replies, func(c redis.Cmder) bool { return c.Err() != nil && !errors.Is(c.Err(), redis.Nil) }); i >= 0 {
			err = replies[i].Err()
		} else if errors.Is(err, redis.Nil) {
			err = nil
		}
		if loaded || !redis.HasErrorPrefix(err, "NOSCRIPT") {
			return replies, err
		}
		// On a cluster this reaches every node, and one that is down must not stop the rest.
		for _, script := range []*redis.Script{addScript, noteScript, putNotesScript, headsScript} {
			_ = script.Load(ctx, s.rdb).Err()
		}
	}
}

func (s *Store) ttl(id ID) int64 {
	return int64(max(id.Life(s.config.Now()), time.Minute) / time.Second)
}

func list(reply any) []any {
	values, _ := reply.([]any)
	return values
}

func texts(reply any) []string {
	values := list(reply)
	out := make([]string, len(values))
	for i, value := range values {
		out[i], _ = value.(string)
	}
	return out
}

func unexpected(reply any) error { return fmt.Errorf("unexpected reply from Redis: %.80v", reply) }
