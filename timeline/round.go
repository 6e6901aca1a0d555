package timeline

import (
	"context"
	"errors"
	"math"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

const (
	// roundEdits bounds a round's memory, though a round always takes one change.
	roundEdits = 500_000
	// batchEdits bounds the time that one script holds Redis.
	batchEdits = 1000
	// shardsAtOnce keeps several nodes busy, yet few scripts ahead of a reader.
	shardsAtOnce   = 3
	deliverTimeout = 5 * time.Second
)

var errOutOfTurn = errors.New("the shard has moved")

// round returns the next changes to fan out after from, and the number of the
// last. ok is false if the tail does not reach back to from.
func (m *mirror) round(epoch, from, limit int64) (changes []changelog.Change, to int64, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.follows(epoch, from) {
		return nil, from, false
	}
	to = from
	var edits int64
	for seq, c := range m.tail.After(from) {
		if seq > limit || edits >= roundEdits {
			break
		}
		if to, edits = seq, edits+c.Audience; c.Audience > 0 || c.Kind == changelog.Erased {
			changes = append(changes, c)
		}
	}
	return changes, to, true
}

// round delivers the next changes up to limit to shards that stand at one mark,
// and returns the lowest mark that any has afterwards.
func (f *fanout) round(ctx context.Context, group []shardState, epoch, limit int64) (int64, error) {
	from := group[0].mark
	changes, to, ok := f.mirror.round(epoch, from, limit)
	if !ok { // Too far behind to catch up: void the shards, and let readers rebuild.
		for _, state := range group {
			if err := f.cache.rdb.Del(ctx, f.cache.keys.shard(state.shard)).Err(); err != nil {
				return from, err
			}
		}
		return math.MaxInt64, nil
	}
	plans, err := f.plan(ctx, changes, group)
	if err != nil {
		return from, err
	}
	added := rangeOf(changes)
	var work errgroup.Group
	var moved atomic.Bool
	work.SetLimit(shardsAtOnce)
	for _, state := range group {
		work.Go(func() error {
			err := f.deliver(ctx, state, to, added, plans[state.shard])
			if errors.Is(err, errOutOfTurn) { // The next survey finds where it stands.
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

// plan holds the edits for each reader of a shard, in the order of the log.
type plan map[string][]string

// plan looks up the followers of the changes' authors. They are read after the
// changes were made; a reader who has followed or unfollowed since then has a
// void timeline anyway.
func (f *fanout) plan(ctx context.Context, changes []changelog.Change, group []shardState) (plans [shards]plan, err error) {
	for _, state := range group {
		plans[state.shard] = plan{}
	}
	var authors []string
	for _, c := range changes {
		if c.Audience > 0 {
			authors = append(authors, c.User)
		}
	}
	followers := map[string][]string{}
	var author, follower string
	err = f.read.each(ctx, probe("t.target_id, t.user_id", "tl_relations", `t.target_id = v.author AND t.kind = 1`).over("author", distinct(authors)),
		func() { followers[author] = append(followers[author], follower) }, &author, &follower)

	add := func(reader, edit string) {
		if p := plans[shardOf(reader)]; p != nil {
			p[reader] = append(p[reader], edit)
		}
	}
	for _, c := range changes {
		edit := strconv.FormatInt(c.Tweet, 10)
		switch c.Kind {
		case changelog.Erased:
			add(c.User, "x")
			continue
		case changelog.Removed:
			edit = "-" + edit
		}
		add(c.User, edit)
		for _, reader := range followers[c.User] {
			add(reader, edit)
		}
	}
	return plans, err
}
