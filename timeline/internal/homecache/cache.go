package homecache

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
	"github.com/trendline/trendline/timeline/internal/span"
)

// timeout is how long a reader waits for Redis before turning to SQL.
const timeout = time.Second

var (
	storeScript     = redis.NewScript(lua.Source("timeline_store"))
	lifetimeSeconds = strconv.Itoa(int(lifetime.Seconds()))
)

// Cache is the home timelines in Redis. It is safe for concurrent use.
type Cache struct {
	Keys   Keys
	rdb    redis.UniversalClient
	length int
	// down marks the shards that readers bypass, from a failure until Marks next reaches them.
	down [Shards]atomic.Bool
}

// New returns a cache of timelines of about length entries.
func New(rdb redis.UniversalClient, prefix string, length int) *Cache {
	return &Cache{Keys: Keys(prefix), rdb: rdb, length: length}
}

// Timeline is part of the tweets of a reader's pushed authors, with the reader's view.
type Timeline struct {
	span.Span
	View
	// Epoch is 0 if there is no timeline.
	Epoch int64
	// Built is the number of the change at which the timeline was built. Mark is the last change that fan-out
	// has applied to its shard.
	Built, Mark int64
}

// Through returns the last change that the timeline is sure to reflect.
func (t *Timeline) Through() int64 { return max(t.Built, t.Mark) }

// Up reports whether no shard is being bypassed.
func (c *Cache) Up() bool {
	for i := range c.down {
		if c.down[i].Load() {
			return false
		}
	}
	return true
}

// answered reports whether a command on a user's shard worked. If not, readers bypass the shard.
func (c *Cache) answered(user string, err error) bool {
	if err != nil && !errors.Is(err, redis.Nil) {
		c.down[ShardOf(user)].Store(true)
		return false
	}
	return true
}

// Store caches a timeline, unless fan-out has overtaken it.
func (c *Cache) Store(ctx context.Context, user string, t *Timeline) (overtaken bool) {
	shard := ShardOf(user)
	if c.down[shard].Load() {
		return false
	}
	args := append(make([]any, 0, len(t.IDs)+5), t.Epoch, RandomName(), t.Built, lifetimeSeconds, t.Floor)
	for _, id := range slices.Backward(t.IDs) {
		args = append(args, id)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	stored, err := storeScript.Run(ctx, c.rdb, []string{c.Keys.Shard(shard), c.Keys.Timeline(user)}, args...).Bool()
	if stored {
		err = c.rdb.Set(ctx, c.Keys.View(user), encodeView(t), lifetime).Err()
	}
	return c.answered(user, err) && !stored
}

// Drop removes a user's timeline. If that fails, fan-out or expiry does it later.
func (c *Cache) Drop(ctx context.Context, user string) {
	if !c.down[ShardOf(user)].Load() {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		c.rdb.Del(ctx, c.Keys.Timeline(user), c.Keys.View(user))
	}
}

// RandomName returns a name that nothing else has.
func RandomName() string { return strconv.FormatUint(rand.Uint64(), 36) }
