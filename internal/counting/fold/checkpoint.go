package fold

import (
	"context"
	"errors"
	"maps"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// checkpoint snapshots the buckets that a consumer has flushed to, and then moves
// its partition's folded position. Folding goes on meanwhile.
func (g *consumerGroup) checkpoint(ctx context.Context, c *consumer) error {
	g.mu.Lock()
	// A closed consumer has dropped counts that it never sent.
	closed, unsaved, flushed := c.closed, maps.Clone(c.unsaved), c.pos
	for _, o := range c.open {
		if o.unsent() {
			flushed = min(flushed, o.first)
		}
	}
	g.mu.Unlock()
	if closed {
		return bucket.ErrMoved
	}

	err := g.target.snapshotter.save(ctx, c.partition, unsaved)
	if err == nil && flushed > c.folded {
		if err = g.log.SetFolded(ctx, c.partition, flushed); err == nil {
			c.folded = flushed
		}
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	if err == nil {
		maps.DeleteFunc(c.unsaved, func(id bucket.ID, mark int64) bool { return mark <= unsaved[id] })
	} else if errors.Is(err, bucket.ErrMoved) {
		g.close(c)
	}
	return err
}

func (f *Folder) checkpointAll(ctx context.Context) error {
	partitions, err := f.partitions(ctx) // This notices a rewound log, before a snapshot could count its lost records.
	if err != nil {
		return err
	}
	f.watermarks.forgetSaved(partitions)
	var failed error
	for _, c := range f.consumers.list() {
		if err := f.consumers.checkpoint(ctx, c); errors.Is(err, bucket.ErrMoved) {
			f.repairs.request()
		} else {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

// leased and all are the choices of partitions that catchUp is given.
func leased(p record.Partition) bool { return p.Leased }
func all(record.Partition) bool      { return true }

// catchUp folds and checkpoints the chosen partitions up to where they now end.
func (f *Folder) catchUp(ctx context.Context, chosen func(record.Partition) bool) error {
	ends := record.Positions{}
	// bucket.ErrMoved means that another consumer got further, or that a loss was found. Either way a
	// new consumer can go on.
	for attempt := 0; ; attempt++ {
		partitions, err := f.partitions(ctx)
		for _, p := range partitions {
			if attempt == 0 && chosen(p) {
				ends[p.Number] = p.Next
			}
			if err == nil && p.Folded < ends[p.Number] {
				var c *consumer
				if c, err = f.consumers.consumeTo(ctx, p, ends[p.Number]); err == nil {
					err = f.consumers.checkpoint(ctx, c)
				}
			}
		}
		if !errors.Is(err, bucket.ErrMoved) || attempt == 100 {
			return err
		}
	}
}
