package homecache

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
)

var workersScript = redis.NewScript(lua.Source("timeline_workers"))

// ShardState is how far fan-out has got in a shard that holds timelines.
type ShardState struct {
	Shard      int
	Generation string
	// Begun is the last change of any round that has started.
	Epoch, Mark, Begun int64
}

// Marks returns the shards that are in use, and brings back into use those that
// answer. With an error, it still returns those that it could reach.
func (c *Cache) Marks(ctx context.Context) (states []ShardState, failure error) {
	ctx, cancel := context.WithTimeout(ctx, 2*timeout)
	defer cancel()
	var replies [Shards]*redis.SliceCmd
	pipe := c.rdb.Pipeline()
	for shard := range replies {
		replies[shard] = pipe.HMGet(ctx, c.Keys.Shard(shard), "generation", "epoch", "mark", "begun")
	}
	_, failure = pipe.Exec(ctx)
	for shard, reply := range replies {
		fields := reply.Val()
		if c.down[shard].Store(len(fields) == 0); len(fields) == 0 || fields[0] == nil {
			continue
		}
		state := ShardState{Shard: shard}
		state.Generation, _ = fields[0].(string)
		for i, number := range []*int64{&state.Epoch, &state.Mark, &state.Begun} {
			text, _ := fields[i+1].(string)
			*number, _ = strconv.ParseInt(text, 10, 64) // A zero gets the shard voided.
		}
		states = append(states, state)
	}
	return states, failure
}

// VoidShard voids every timeline of a shard.
func (c *Cache) VoidShard(ctx context.Context, shard int) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.rdb.Del(ctx, c.Keys.Shard(shard)).Err()
}

// Lease registers name as a worker of fan-out for d, or removes it if d is 0. It returns the names of all
// workers.
func (c *Cache) Lease(ctx context.Context, name string, d time.Duration) (workers []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return workersScript.Run(ctx, c.rdb, []string{c.Keys.Workers()}, name, d.Milliseconds()).StringSlice()
}
