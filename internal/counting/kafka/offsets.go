package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// The ends of a partition, as ListOffsets names them.
const (
	logStart = -2
	logEnd   = -1
)

// offsets returns one end of each partition. It leaves out those whose leader
// does not answer, so that one of them does not hold up the others.
func (s *Stream) offsets(ctx context.Context, partitions []int32, end int64) map[int32]int64 {
	ctx, cancel := context.WithTimeout(ctx, s.cfg.brokerTimeout)
	defer cancel()
	request := kmsg.NewPtrListOffsetsRequest()
	request.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: s.cfg.Topic}}
	for _, partition := range partitions {
		ask := kmsg.NewListOffsetsRequestTopicPartition()
		ask.Partition, ask.Timestamp = partition, end
		request.Topics[0].Partitions = append(request.Topics[0].Partitions, ask)
	}
	offsets := map[int32]int64{}
	if reply, _ := request.RequestWith(ctx, s.client); reply != nil {
		for _, topic := range reply.Topics {
			for _, p := range topic.Partitions {
				if p.ErrorCode == 0 && p.Offset >= 0 {
					offsets[p.Partition] = p.Offset
				}
			}
		}
	}
	return offsets
}
