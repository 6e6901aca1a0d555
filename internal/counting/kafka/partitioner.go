package kafka

import (
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/zeebo/xxh3"
)

// An item is hot once it has hotCount of the recent records. The counts are halved after every
// halveEvery records, so an item needs a steady share of about 1 in 200 to be hot.
const (
	hotCount   = 64
	halveEvery = 8192
)

// spreading sends an item to the partition that Kafka's own clients choose for
// its key, and a hot item to every partition in turn. Counts are sums, so no
// result depends on where a record goes.
type spreading struct{}

func (spreading) ForTopic(topic string) kgo.TopicPartitioner {
	return &spreader{byKey: kgo.StickyKeyPartitioner(nil).ForTopic(topic)}
}

// spreader is called by one goroutine at a time.
type spreader struct {
	byKey  kgo.TopicPartitioner
	recent [4096]uint16 // by hash; an item that shares a hot one's cell is merely spread too
	seen   int
	turn   int
}

// RequiresConsistency is false so that records avoid a partition that has no leader.
func (*spreader) RequiresConsistency(*kgo.Record) bool { return false }

func (s *spreader) Partition(r *kgo.Record, partitions int) int {
	if s.seen++; s.seen == halveEvery {
		s.seen = 0
		for i := range s.recent {
			s.recent[i] /= 2
		}
	}
	cell := &s.recent[xxh3.Hash(r.Key)%uint64(len(s.recent))]
	if *cell++; *cell <= hotCount {
		return s.byKey.Partition(r, partitions)
	}
	s.turn = (s.turn + 1) % partitions
	return s.turn
}
