package changelog

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Prepare works out what a consumer must write for the next changes. It runs outside
// any transaction, and may take only the first n of them, but at least one.
type Prepare func(ctx context.Context, changes []Entry) (n int, write func(*store.Tx) error, err error)

// Consumer applies every change to SQL exactly once, off the commit path. Its
// position commits with each batch, so any instance may do the next one.
type Consumer struct {
	log     *Log
	name    string
	limit   int
	prepare Prepare
	running chan struct{} // held by whoever does this instance's next batch
	// known is the position as it was last read, with its epoch.
	known atomic.Pointer[store.Head]
}

// NewConsumer returns the consumer with a name in tl_consumers. It takes up to
// limit changes at once.
func (l *Log) NewConsumer(name string, limit int, prepare Prepare) *Consumer {
	c := &Consumer{log: l, name: name, limit: limit, prepare: prepare, running: make(chan struct{}, 1)}
	c.known.Store(&store.Head{})
	return c
}

// Position returns a change up to which the consumer is done. It asks SQL, unless
// the consumer is known to have reached head.
func (c *Consumer) Position(ctx context.Context, head store.Head) (int64, error) {
	if known := c.known.Load(); known.Epoch == head.Epoch && known.Seq >= head.Seq {
		return known.Seq, nil
	}
	seq, err := c.log.db.Position(ctx, c.name)
	if err == nil {
		c.known.Store(&store.Head{Epoch: head.Epoch, Seq: seq})
	}
	return seq, err
}

// PositionIn returns the consumer's position as db sees it. A replica may have the log's head, and still lack
// the consumer's latest commits.
func (c *Consumer) PositionIn(ctx context.Context, db store.Queries, head store.Head) (int64, error) {
	if db.OnReplica() {
		return db.Position(ctx, c.name)
	}
	return c.Position(ctx, head)
}

// Pending returns how many changes the consumer had left when this instance last looked.
func (c *Consumer) Pending() int64 { return max(c.log.Head().Seq-c.known.Load().Seq, 0) }

// CatchUp returns once the consumer is done with every change up to head. It does
// the work itself.
func (c *Consumer) CatchUp(ctx context.Context, head store.Head) error {
	for done := false; !done; {
		select {
		case c.running <- struct{}{}:
		case <-ctx.Done():
			return store.Unavailable(ctx.Err())
		}
		var err error
		done, err = c.step(ctx, head)
		if <-c.running; err != nil {
			return err
		}
	}
	return nil
}

func (c *Consumer) step(ctx context.Context, goal store.Head) (done bool, err error) {
	from, err := c.Position(ctx, goal)
	if err != nil || from >= goal.Seq {
		return true, err
	}
	head, err := c.log.Refresh(ctx)
	if err != nil || from >= head.Seq { // The database has gone back, and lost the goal.
		return true, err
	}
	changes, err := c.log.Read(ctx, head.Epoch, from, head.Seq, c.limit)
	if err != nil {
		return true, err
	}
	if len(changes) == 0 {
		if now, err := c.log.db.Position(ctx, c.name); err != nil || now != from {
			return false, err
		}
		return true, fault.Unavailable.New("tl_changes lacks change %d, which the %s consumer has yet to read", from+1, c.name)
	}
	n, write, err := c.prepare(ctx, changes)
	if err != nil {
		return true, err
	}
	return false, c.log.db.Write(ctx, func(tx *store.Tx) error {
		// If the position has moved, another instance has done these changes.
		if moved, err := tx.Advance(ctx, c.name, from, from+int64(n), head); err != nil || !moved {
			return err
		}
		return write(tx)
	})
}

// Run keeps the consumer caught up until life ends. If work is false, it only watches how far other instances
// have got. It calls failed for the first of a run of failures. It pauses for interval between batches, since
// a large batch costs less for each change.
func (c *Consumer) Run(life context.Context, work bool, interval time.Duration, failed func(error)) {
	for failing := false; life.Err() == nil; pause.For(life, interval) {
		var err error
		if work {
			err = c.CatchUp(life, c.log.Head())
		} else {
			_, err = c.Position(life, c.log.Head())
		}
		if err != nil && !failing && life.Err() == nil {
			failed(err)
		}
		failing = err != nil
	}
}
