package bucket

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
)

var (
	addScript   = redis.NewScript(lua.Source("topk_add"))
	headsScript = redis.NewScript(lua.Source("topk_heads"))
	dumpScript  = redis.NewScript(lua.Source("topk_dump"))
	putScript   = redis.NewScript(lua.Source("topk_put"))
	topScript   = redis.NewScript(lua.Source("topk_top"))
)

// ErrMoved reports that a bucket was not as its caller last saw it, and so was left alone.
var ErrMoved = errors.New("the bucket has changed")

// callTimeout ends the wait for a Redis that has stopped answering.
const callTimeout = 5 * time.Second

// Store reads and writes buckets.
type Store struct {
	rdb      redis.UniversalClient
	prefix   string
	capacity int
	now      func() time.Time
}

// NewStore returns a store whose keys start with prefix, and whose buckets list capacity items.
func NewStore(rdb redis.UniversalClient, prefix string, capacity int, now func() time.Time) *Store {
	return &Store{rdb, prefix, capacity, now}
}

// Capacity is how many items a bucket lists.
func (s *Store) Capacity() int { return s.capacity }

func (s *Store) run(ctx context.Context, script *redis.Script, keys []string, args ...any) *redis.Cmd {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return script.Run(ctx, s.rdb, keys, args...)
}

// fields reads some of a bucket's metadata. An absent field is empty.
func (s *Store) fields(ctx context.Context, id ID, names ...string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := s.rdb.HMGet(ctx, s.metaKey(id), names...).Result()
	return texts(reply), err
}

func (s *Store) ttl(id ID) int64 { return int64(max(id.Life(s.now()), time.Minute) / time.Second) }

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
