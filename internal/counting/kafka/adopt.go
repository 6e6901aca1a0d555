package kafka

import (
	"context"
	"fmt"
)

// adopt sets the cursors to the partitions' oldest records when this database first meets the topic,
// since records that Kafka deleted before then were never this database's to count. From then on, a
// cursor that is below the oldest record shows a loss, even if it is still 0.
func (s *Stream) adopt(ctx context.Context) error {
	if seen, err := s.pipeline.Cursor(ctx, topicCursor(s.cfg.Topic)); err != nil || seen != 0 {
		return err
	}
	ask, cancel := context.WithTimeout(ctx, s.cfg.brokerTimeout)
	defer cancel()
	described, err := s.describe(ask, s.cfg.Topic)
	if err != nil {
		return err
	}
	var partitions []int32
	for _, p := range described.Partitions {
		partitions = append(partitions, p.Partition)
	}
	starts := s.offsets(ask, partitions, logStart)
	if len(starts) < len(partitions) {
		return fmt.Errorf("only %d of the topic's %d partitions say where they begin", len(starts), len(partitions))
	}
	for p, start := range starts {
		if start == 0 {
			continue
		}
		if _, err := s.move(ctx, partitionCursor(s.cfg.Topic, described.TopicID, p), 0, start); err != nil {
			return err
		}
	}
	_, err = s.move(ctx, topicCursor(s.cfg.Topic), 0, fingerprint(described.TopicID))
	return err
}

// adoptEventually retries adopt until it succeeds. An instance that only publishes runs it, because
// Kafka can delete that instance's records before any consumer has started.
func (s *Stream) adoptEventually(ctx context.Context) {
	for first := true; first || s.pause(ctx); first = false {
		if s.Ping(ctx) == nil && s.adopt(ctx) == nil {
			return
		}
	}
}
