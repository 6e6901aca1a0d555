package kafka

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/trendline/trendline/internal/counting/ingest"
)

// The engine's cursors are all the state that this package keeps.

// originCursor holds a random number that stands for this database.
const originCursor = "kafka/origin"

// topicCursor holds part of the id that a topic had when it was last read.
func topicCursor(topic string) string { return fmt.Sprintf("kafka/%s/id", topic) }

// fingerprint is the value of topicCursor for an id. It is never 0.
func fingerprint(id topicID) int64 { return int64(binary.BigEndian.Uint64(id[8:])>>1 | 1) }

// partitionCursor holds the first offset that has not been counted.
func partitionCursor(topic string, id topicID, partition int32) string {
	return fmt.Sprintf("kafka/%s/%x/%d", topic, id, partition)
}

// countedHeader marks a record that Publish has dealt with. Its value names the
// database, so that another Trendline that reads the topic still counts it.
const countedHeader = "trendline-counted-by"

// originID returns this database's value for countedHeader.
func (s *Stream) originID(ctx context.Context) ([]byte, error) {
	for {
		origin, err := s.pipeline.Cursor(ctx, originCursor)
		if err != nil || origin != 0 {
			return strconv.AppendInt(nil, origin, 16), err
		}
		if _, err := s.move(ctx, originCursor, 0, 1+rand.Int64N(math.MaxInt64)); err != nil {
			return nil, err
		}
	}
}

// noteTopic reports a topic that was recreated, even while no instance ran.
func (s *Stream) noteTopic(ctx context.Context, id topicID) error {
	name, current := topicCursor(s.cfg.Topic), fingerprint(id)
	last, err := s.pipeline.Cursor(ctx, name)
	if err != nil || last == current {
		return err
	}
	moved, err := s.move(ctx, name, last, current)
	if moved {
		s.resets.Add(1)
		s.cfg.Logger.Error("the Kafka topic was deleted and recreated: reading the new one from its start; unread records of the old one are lost")
	}
	return err
}

// move sets a cursor without counting anything, unless someone else moves it first.
func (s *Stream) move(ctx context.Context, name string, from, to int64) (moved bool, err error) {
	batch := s.pipeline.NewBatch()
	defer batch.Release()
	_, err = s.pipeline.Commit(ctx, batch, ingest.Guard{Cursor: ingest.Cursor{Name: name, From: from, To: to}})
	if errors.Is(err, ingest.ErrCursorMoved) {
		return false, nil
	}
	return err == nil, err
}
