package kafka

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// assigned replaces the group's offsets for new partitions with their cursors.
func (m *member) assigned(ctx context.Context, offsets map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	partitions := slices.Collect(maps.Keys(offsets[m.cfg.Topic]))
	if len(partitions) == 0 {
		return offsets, nil
	}
	// Cursors are read before the ends, or one that moves meanwhile would seem to be past its end.
	cursors := map[int32]int64{}
	for _, p := range partitions {
		at, err := m.pipeline.Cursor(ctx, m.cursorName(p))
		if err != nil {
			return nil, err
		}
		cursors[p] = at
	}
	starts, ends := m.offsets(ctx, partitions, logStart), m.offsets(ctx, partitions, logEnd)
	if id, err := m.checkTopic(ctx, m.cfg.Topic, 0); err != nil || id != m.id {
		return nil, cmp.Or(err, errTopicChanged)
	}
	for p, at := range cursors {
		var err error
		end, endKnown := ends[p]
		if at < starts[p] {
			err = m.skip(ctx, p, at, starts[p])
		} else if endKnown && at > end {
			err = m.rewind(ctx, p, at, end)
		}
		if err == nil {
			at, err = m.pipeline.Cursor(ctx, m.cursorName(p))
		}
		if err != nil {
			return nil, err
		}
		offsets[m.cfg.Topic][p] = kgo.NewOffset().At(m.advance(p, at)).WithEpoch(-1)
	}
	return offsets, nil
}

// skip moves a cursor over records that Kafka no longer has.
func (m *member) skip(ctx context.Context, partition int32, from, to int64) error {
	moved, err := m.move(ctx, m.cursorName(partition), from, to)
	if moved {
		m.lost.Add(to - from)
		m.cfg.Logger.Error("Kafka deleted records before they were counted", "partition", partition, "from", from, "to", to)
	}
	return err
}

// rewind moves a cursor back to where Kafka cut a partition, as it may after an
// unclean leader election. The offsets past the cut go to new records.
func (m *member) rewind(ctx context.Context, partition int32, from, to int64) error {
	if to >= from {
		return nil
	}
	moved, err := m.move(ctx, m.cursorName(partition), from, to)
	if moved {
		m.resets.Add(1)
		m.cfg.Logger.Error("a Kafka partition was cut short: what was counted stays counted", "partition", partition, "from", from, "to", to)
	}
	return err
}

// joined is called at the end of every rebalance, with the partitions that it added, if any.
func (m *member) joined(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inGroup = true
	for _, p := range partitions[m.cfg.Topic] {
		m.owned[p] = true
	}
}

func (m *member) revoked(ctx context.Context, client *kgo.Client, partitions map[string][]int32) {
	if err := client.CommitMarkedOffsets(ctx); err != nil {
		m.cfg.Logger.Debug("the group's offsets were not committed", "error", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range partitions[m.cfg.Topic] {
		delete(m.owned, p)
	}
}

// expelled is called when the group cannot be reached, or refuses the member.
func (m *member) expelled(context.Context, *kgo.Client, map[string][]int32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inGroup = false
	clear(m.owned)
}

func (m *member) cursorName(partition int32) string {
	return partitionCursor(m.cfg.Topic, m.id, partition)
}

func (m *member) cursor(partition int32) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at[partition]
}

// advance records a value of a partition's cursor, and returns the highest value seen. Reading never
// starts above that value. So there is never a gap between it and the records that have been fetched,
// even those fetched before a rebalance.
func (m *member) advance(partition int32, at int64) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.at[partition] = max(at, m.at[partition])
	return m.at[partition]
}
