package homecache

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/scripts/lua"
)

const (
	// BatchCost bounds the time that one script holds Redis. An addition costs 1.
	BatchCost = 1000
	// removalCost is higher because a removal has to search the timeline.
	removalCost    = 8
	voidCost       = 2
	deliverTimeout = 5 * time.Second
)

var (
	deliverScript = redis.NewScript(lua.Source("timeline_deliver"))
	voidScript    = redis.NewScript(lua.Source("timeline_void"))
)

// ErrOutOfTurn says that a shard has changed since its ShardState was read, as when another worker has moved
// its mark.
var ErrOutOfTurn = errors.New("the shard has moved")

// Edits is what one round of fan-out does to the timelines of a shard.
type Edits struct {
	// IDs holds, for each reader, the ids to add in rising order, and then the
	// negatives of the ids to remove.
	IDs map[string]*[]int64
	// Void holds, for each reader, a change that the timeline must have been built after.
	Void map[string]int64
	// Lowest and Highest bound the ids that are added.
	Lowest, Highest int64
}

// batch is one call of a script.
type batch struct {
	script *redis.Script
	keys   []string
	args   []any // those after the script's fixed ones
	cost   int
}

// batches splits edits. The first and the last are for timeline_deliver.lua, even
// if they are empty, since they begin the round and move the mark.
func (c *Cache) batches(shard int, edits Edits) []*batch {
	var all []*batch
	current := func(script *redis.Script) *batch {
		if n := len(all); n == 0 || all[n-1].script != script || all[n-1].cost >= BatchCost {
			all = append(all, &batch{script: script, keys: []string{c.Keys.Shard(shard)}})
		}
		return all[len(all)-1]
	}
	current(deliverScript)
	for reader, seq := range edits.Void {
		b := current(voidScript)
		b.keys, b.args, b.cost = append(b.keys, c.Keys.Timeline(reader), c.Keys.View(reader)), append(b.args, seq), b.cost+voidCost
	}
	current(deliverScript)
	var previous []int64
	var text []byte
	for reader, list := range edits.IDs {
		for ids := *list; len(ids) > 0; {
			b, n := current(deliverScript), 0
			for ; n < len(ids) && b.cost < BatchCost; n++ {
				if b.cost++; ids[n] < 0 {
					b.cost += removalCost - 1
				}
			}
			b.keys = append(b.keys, b.keys[0]+":"+reader)
			if last := len(b.args) - 2; last >= 0 && slices.Equal(ids[:n], previous) { // Timelines in a row share their edits.
				b.args[last] = b.args[last].(int) + 1
			} else {
				text = text[:0]
				for _, id := range ids[:n] {
					text = append(strconv.AppendInt(text, id, 10), ' ')
				}
				b.args = append(b.args, 1, string(text))
			}
			previous, ids = ids[:n], ids[n:]
		}
	}
	return all
}

// Deliver takes one shard from its mark to the change to, and returns how many ids
// it added. It calls pace with the cost of each batch, before that is sent.
func (c *Cache) Deliver(ctx context.Context, state ShardState, to int64, edits Edits, pace func(cost int) error) (added int64, err error) {
	batches := c.batches(state.Shard, edits)
	round, previous := RandomName(), ""
	for i, b := range batches {
		step := round + ":" + strconv.Itoa(i)
		if i == len(batches)-1 {
			step = ""
		}
		if err := pace(min(b.cost, BatchCost)); err != nil {
			return added, err
		}
		fixed := []any{state.Generation, state.Mark, to, previous, step, c.length, edits.Lowest, edits.Highest}
		if b.script == voidScript {
			fixed = []any{state.Generation, state.Mark, previous, step}
		}
		limited, cancel := context.WithTimeout(ctx, deliverTimeout)
		n, err := b.script.Run(limited, c.rdb, b.keys, append(fixed, b.args...)...).Int64()
		cancel()
		if err != nil {
			return added, err
		}
		if n < 0 {
			return added, ErrOutOfTurn
		}
		added, previous = added+n, step
	}
	return added, nil
}
