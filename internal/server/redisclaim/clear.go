package redisclaim

import (
	"context"
	"fmt"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/pause"
)

const scanStep = 1000

// clear deletes the keys that another database has written to, and then says so in the claim.
func (c *Claim) clear(ctx context.Context, s state) (state, error) {
	c.logger.Warn("deleting counts and cached timelines that came from another database; they are rebuilt from this one", "prefix", c.prefix)
	clearing, done := context.WithCancel(pastGate(ctx))
	var renewer sync.WaitGroup
	defer renewer.Wait()
	defer done()
	renewer.Go(func() {
		for pause.For(clearing, heartbeat) {
			_, _ = c.call(clearing, "renew") // The next step finds out if the claim was lost.
		}
	})
	var err error
	if cluster, ok := c.rdb.(*redis.ClusterClient); ok {
		err = cluster.ForEachMaster(clearing, func(ctx context.Context, node *redis.Client) error { return c.clearNode(ctx, node) })
	} else {
		err = c.clearNode(clearing, c.rdb)
	}
	if err != nil {
		return s, fmt.Errorf("delete another database's keys: %w", err)
	}
	return c.call(ctx, "cleared", s.clearAt)
}

func (c *Claim) clearNode(ctx context.Context, node redis.Cmdable) error {
	for _, pattern := range derivedKeys(c.prefix) {
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			keys, next, err := node.Scan(ctx, cursor, pattern, scanStep).Result()
			if err != nil {
				return err
			}
			pipe := node.Pipeline()
			for _, key := range keys { // One command cannot name keys of several slots.
				pipe.Unlink(ctx, key)
			}
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
			cursor = next
		}
	}
	return nil
}
