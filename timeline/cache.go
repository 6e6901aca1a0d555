package timeline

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

	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/scripts/lua"
)

// redisTimeout is how long a reader waits for Redis before turning to SQL.
const redisTimeout = time.Second

var (
	pageScript    = redis.NewScript(lua.Source("timeline_page"))
	storeScript   = redis.NewScript(lua.Source("timeline_store"))
	deliverScript = redis.NewScript(lua.Source("timeline_deliver"))
	leaseScript   = redis.NewScript(lua.Source("timeline_lease"))

	lifetimeSeconds = strconv.Itoa(int(timelineLifetime.Seconds()))
)

// cache is the home timelines in Redis. Nothing depends on it for being right,
// so to its readers a failure is only a miss.
type cache struct {
	rdb    redis.UniversalClient
	keys   keys
	length int
	// down marks the shards that readers bypass, from a failure until the next
	// survey that reaches them.
	down [shards]atomic.Bool
}

// cachedTimeline is part of the tweets of a reader's pushed authors.
type cachedTimeline struct {
	span
	epoch int64 // 0 if there is no timeline
	// built is the change that it was built at, and mark is how far fan-out has got.
	built, mark int64
}

// through returns the last change that the timeline is sure to reflect.
func (c cachedTimeline) through() int64 { return max(c.built, c.mark) }

func (c *cache) up() bool {
	for i := range c.down {
		if c.down[i].Load() {
			return false
		}
	}
	return true
}

// call runs a script on a user's shard and timeline. It returns nil on failure.
func (c *cache) call(ctx context.Context, script *redis.Script, user string, args ...any) *redis.Cmd {
	shard := shardOf(user)
	if c.down[shard].Load() {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, redisTimeout)
	defer cancel()
	reply := script.Run(limited, c.rdb, []string{c.keys.shard(shard), c.keys.timeline(user)}, args...)
	if err := reply.Err(); err != nil && !errors.Is(err, redis.Nil) {
		if ctx.Err() == nil {
			c.down[shard].Store(true)
		}
		return nil
	}
	return reply
}

// page returns up to n cached ids that are older than before.
func (c *cache) page(ctx context.Context, user string, before int64, n int) (found cachedTimeline, reachable bool) {
	below := ""
	if before != top {
		below = strconv.FormatInt(before, 10)
	}
	reply := c.call(ctx, pageScript, user, below, n, lifetimeSeconds)
	if reply == nil {
		return found, false
	}
	text, _ := reply.Text()
	numbers := make([]int64, 0, n+4)
	for field := range strings.FieldsSeq(text) {
		number, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return found, true
		}
		numbers = append(numbers, number)
	}
	if len(numbers) < 3 {
		return found, true
	}
	found = cachedTimeline{epoch: numbers[0], mark: numbers[1], built: numbers[2], span: span{floor: before - 1}}
	if ids := numbers[3:]; len(ids) > 0 {
		found.span = span{ids[1:], ids[0]}
		slices.Reverse(found.ids)
	}
	return found, true
}

// store caches a timeline, unless fan-out has overtaken it.
func (c *cache) store(ctx context.Context, user string, t cachedTimeline) (overtaken bool) {
	args := append(make([]any, 0, len(t.ids)+5), t.epoch, randomName(), t.built, lifetimeSeconds, t.floor)
	for _, id := range slices.Backward(t.ids) {
		args = append(args, id)
	}
	reply := c.call(ctx, storeScript, user, args...)
	return reply != nil && reply.Val() == int64(0)
}

// drop removes a user's timeline. If that fails, fan-out or expiry does it later.
func (c *cache) drop(ctx context.Context, user string) {
	if !c.down[shardOf(user)].Load() {
		ctx, cancel := context.WithTimeout(ctx, redisTimeout)
		defer cancel()
		c.rdb.Del(ctx, c.keys.timeline(user))
	}
}

// shardState is how far fan-out has got in a shard that holds timelines.
type shardState struct {
	shard              int
	generation         string
	epoch, mark, begun int64
}

// survey returns the shards that are in use. With an error, it still returns
// those that it could reach.
func (c *cache) survey(ctx context.Context) (states []shardState, failure error) {
	ctx, cancel := context.WithTimeout(ctx, 2*redisTimeout)
	defer cancel()
	var replies [shards]*redis.SliceCmd
	pipe := c.rdb.Pipeline()
	for shard := range replies {
		replies[shard] = pipe.HMGet(ctx, c.keys.shard(shard), "generation", "epoch", "mark", "begun")
	}
	_, failure = pipe.Exec(ctx)
	for shard, reply := range replies {
		fields := reply.Val()
		if c.down[shard].Store(len(fields) == 0); len(fields) == 0 || fields[0] == nil {
			continue
		}
		state := shardState{shard: shard}
		state.generation, _ = fields[0].(string)
		for i, number := range []*int64{&state.epoch, &state.mark, &state.begun} {
			text, _ := fields[i+1].(string)
			*number, _ = strconv.ParseInt(text, 10, 64) // A zero gets the shard voided.
		}
		states = append(states, state)
	}
	return states, failure
}

// watch brings bypassed shards back into use. Fan-out's surveys do so too, but a
// long round holds them up.
func (c *cache) watch(life context.Context) {
	for pause.For(life, surveyInterval) {
		if !c.up() {
			_, _ = c.survey(life) // Fan-out reports the failures.
		}
	}
}

func randomName() string { return strconv.FormatUint(rand.Uint64(), 36) }
