package fanout

import (
	"context"
	"errors"
	"math"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
)

const (
	// These bound a round's memory, though a round always takes one change.
	roundChanges = 1 << 16
	roundEdits   = 1_000_000
	// shardsAtOnce keeps several nodes busy, yet few scripts ahead of a reader.
	shardsAtOnce = 3
)

// round applies the next changes up to limit to shards that stand at one mark,
// and returns the lowest mark that any has afterwards.
func (f *Fanout) round(ctx context.Context, group []homecache.ShardState, epoch, limit int64) (int64, error) {
	from := group[0].Mark
	changes, err := f.log.Read(ctx, epoch, from, limit, roundChanges)
	if err != nil {
		return from, err
	}
	changes = firstRound(changes)
	// The log has been swept past the mark, or an author with a huge following has
	// become pulled, which voids a large share of all timelines anyway.
	if len(changes) == 0 || (changes[0].Kind == changelog.Rewritten && changes[0].Audience > roundEdits) {
		for _, state := range group {
			if err := f.cache.VoidShard(ctx, state.Shard); err != nil {
				return from, err
			}
		}
		return math.MaxInt64, nil
	}
	to := changes[len(changes)-1].Seq
	plans, err := f.plan(ctx, changes, group)
	if err != nil {
		return from, err
	}
	var work errgroup.Group
	var moved atomic.Bool
	work.SetLimit(shardsAtOnce)
	for _, state := range group {
		work.Go(func() error {
			added, err := f.cache.Deliver(ctx, state, to, plans[state.Shard], func(cost int) error { return f.pace.WaitN(ctx, cost) })
			f.deliveries.Add(added)
			if errors.Is(err, homecache.ErrOutOfTurn) { // The next pass finds where it stands.
				moved.Store(true)
				return nil
			}
			return err
		})
	}
	if err := work.Wait(); err != nil || moved.Load() {
		return from, err
	}
	return to, nil
}

// firstRound returns as many of changes as fit in one round.
func firstRound(changes []changelog.Entry) []changelog.Entry {
	var edits int64
	rewritten := map[changelog.UserHash]bool{} // An import names an author many times, for one lookup.
	for i, c := range changes {
		if c.Kind != changelog.Rewritten || !rewritten[c.Hash] {
			edits += c.Audience
		}
		if c.Kind == changelog.Posted && c.Other != "" {
			edits += changelog.MaxCompared(c.Audience)
		}
		if i > 0 && edits > roundEdits {
			return changes[:i]
		}
		if c.Kind == changelog.Rewritten {
			rewritten[c.Hash] = true
		}
	}
	return changes
}
