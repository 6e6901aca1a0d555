package fold

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

const (
	// foldEvery is how often the log is asked for new records.
	foldEvery = 200 * time.Millisecond
	// stallAfter is how long folding may fail before readers are told.
	stallAfter = 2 * time.Second
)

// consumerGroup has a consumer for each partition that this instance leases.
type consumerGroup struct {
	log    Log
	target *target

	mu      sync.Mutex // guards members, and all that any consumer holds
	members map[int]*consumer

	// caughtUp is when the log was last listed by a round that then read all of it.
	caughtUp             atomic.Pointer[time.Time]
	stalled, unsupported atomic.Bool
}

func newConsumerGroup(log Log, target *target) *consumerGroup {
	g := &consumerGroup{log: log, target: target, members: map[int]*consumer{}}
	g.caughtUp.Store(new(time.Now()))
	return g
}

func (g *consumerGroup) lag() time.Duration { return time.Since(*g.caughtUp.Load()) }

// advance runs one step of each leased partition's consumer. It returns bucket.ErrMoved if a consumer
// had to be discarded and nothing else failed.
func (g *consumerGroup) advance(ctx context.Context, partitions []record.Partition, listed time.Time) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var failed, moved error
	behind := false
	for _, p := range partitions {
		if !p.Leased {
			g.close(g.members[p.Number])
			continue
		}
		c := g.member(p)
		if err := c.step(ctx, p.Next, listed); errors.Is(err, bucket.ErrMoved) {
			g.close(c)
			moved = err
		} else {
			failed, behind = errors.Join(failed, err), behind || c.pos < p.Next
		}
	}
	g.stalled.Store(failed != nil && g.lag() > stallAfter)
	g.unsupported.Store(errors.Is(failed, record.ErrUnsupported))
	if failed != nil {
		return failed
	}
	if moved == nil && !behind {
		g.caughtUp.Store(&listed)
	}
	return moved
}

// flushDue sends what is due without reading the log. The next advance reports any failure.
func (g *consumerGroup) flushDue(ctx context.Context) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.members {
		_ = c.flushDue(ctx)
	}
}

// consumeTo counts a partition into Redis up to end, and returns the consumer that did so.
// It works in steps, so that the other partitions are not held up.
func (g *consumerGroup) consumeTo(ctx context.Context, p record.Partition, end int64) (*consumer, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	c := newConsumer(g.log, g.target, p)
	if p.Leased {
		c = g.member(p)
	} else {
		defer c.release()
	}
	var err error
	for err == nil && !c.closed && c.pos < end {
		err = c.read(ctx, end)
		g.mu.Unlock()
		g.mu.Lock() //nolint:staticcheck // The gap lets the fold loop take its turn.
	}
	if c.closed {
		err = bucket.ErrMoved
	} else if err == nil {
		err = c.flushAll(ctx)
	}
	if errors.Is(err, bucket.ErrMoved) {
		g.close(c)
	}
	return c, err
}

// member returns the consumer of a leased partition, starting one if need be.
func (g *consumerGroup) member(p record.Partition) *consumer {
	if c := g.members[p.Number]; c != nil && (c.pos < p.Folded || c.rewinds != p.Rewinds) {
		g.close(c) // It has been overtaken, or its records are gone.
	}
	if g.members[p.Number] == nil {
		g.members[p.Number] = newConsumer(g.log, g.target, p)
		g.log.Consumed(p.Number, p.Folded)
	}
	return g.members[p.Number]
}

func (g *consumerGroup) list() []*consumer {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.members))
}

// close throws a consumer away, with the counts that it has not sent. The caller holds g.mu.
func (g *consumerGroup) close(c *consumer) {
	if c != nil && g.members[c.partition] == c {
		c.release()
		c.closed = true
		delete(g.members, c.partition)
	}
}

func (g *consumerGroup) closeAll() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range g.members {
		g.close(c)
	}
}
