package homecache

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
	"github.com/trendline/trendline/timeline/internal/span"
)

// timeout is how long a reader waits for Redis before turning to SQL.
const timeout = time.Second

var (
	pageScript  = redis.NewScript(lua.Source("timeline_page"))
	storeScript = redis.NewScript(lua.Source("timeline_store"))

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
	// Built is the change that it was built at, and Mark is how far fan-out has got.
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

// Page asks for up to N of a user's cached ids that are older than Before.
type Page struct {
	User   string
	Before int64
	N      int

	// These are the answer.
	Timeline
	Reachable bool
}

// Read answers pages, in one round trip to each node.
func (c *Cache) Read(ctx context.Context, pages []*Page) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if unloaded := c.read(ctx, pages, pageScript.EvalSha); len(unloaded) > 0 {
		c.read(ctx, unloaded, pageScript.Eval)
	}
}

// read returns the pages whose node does not have the script.
func (c *Cache) read(ctx context.Context, pages []*Page, eval func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd) (unloaded []*Page) {
	timelines, views := make([]*redis.Cmd, len(pages)), make([]*redis.StringCmd, len(pages))
	pipe := c.rdb.Pipeline()
	for i, p := range pages {
		if shard := ShardOf(p.User); !c.down[shard].Load() {
			below := ""
			if p.Before != span.Top {
				below = strconv.FormatInt(p.Before, 10)
			}
			timelines[i] = eval(ctx, pipe, []string{c.Keys.Shard(shard), c.Keys.Timeline(p.User)}, below, p.N, lifetimeSeconds)
			views[i] = pipe.GetEx(ctx, c.Keys.View(p.User), lifetime)
		}
	}
	_, _ = pipe.Exec(ctx) // Each command has its own error.
	for i, p := range pages {
		if timelines[i] == nil {
			continue
		}
		text, err := timelines[i].Text()
		view, viewErr := views[i].Bytes()
		if redis.HasErrorPrefix(err, "NOSCRIPT") {
			unloaded = append(unloaded, p)
		} else if p.Reachable = c.answered(p.User, err) && c.answered(p.User, viewErr); !p.parse(text) || !decodeView(view, &p.Timeline) {
			p.Timeline = Timeline{}
		}
	}
	return unloaded
}

// answered reports whether a command on a user's shard worked. If not, readers bypass the shard.
func (c *Cache) answered(user string, err error) bool {
	if err != nil && !errors.Is(err, redis.Nil) {
		c.down[ShardOf(user)].Store(true)
		return false
	}
	return true
}

// parse reads the reply of timeline_page.lua.
func (p *Page) parse(reply string) bool {
	numbers := make([]int64, 0, p.N+4)
	for field := range strings.FieldsSeq(reply) {
		number, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return false
		}
		numbers = append(numbers, number)
	}
	if len(numbers) < 3 {
		return false
	}
	p.Timeline = Timeline{Epoch: numbers[0], Mark: numbers[1], Built: numbers[2], Span: span.Span{Floor: p.Before - 1}}
	if ids := numbers[3:]; len(ids) > 0 {
		p.Span = span.Span{IDs: ids[1:], Floor: ids[0]}
		slices.Reverse(p.IDs)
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
