package kafka

import (
	"errors"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/trendline/trendline/internal/testserver"
)

func TestRetentionIsReported(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	r.write(0, event("read"))
	first := r.start()
	r.drain(first)
	first.leave()
	r.write(0, event("gone"), event("gone"))
	r.write(0, event("kept"))
	r.check(r.kafka.DeleteRecords(topic, 0, 3))
	second := r.start()
	r.expect(second, map[string]int64{"read": 1, "kept": 1})
	r.await("lost", 2, func() int64 { return second.Stats().Lost })
}

func TestCursorPastTheEndIsReported(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	r.write(0, event("counted"))
	must(r.start(publishOnly).move(t.Context(), partitionCursor(topic, r.kafka.TopicInfo(topic).TopicID, 0), 0, 5))(t)
	i := r.start()
	r.await("resets", 1, func() int64 { return i.Stats().Resets })
	r.write(0, event("new"))
	r.expect(i, map[string]int64{"new": 1})
}

// A new leader says that its log was cut at offset 3. The two records past the
// cut stand for the new ones that would take those offsets.
func TestPartitionCutWhileReading(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	r.write(0, event("a"), event("a"), event("a"), event("new"), event("new"))
	i := r.start()
	r.drain(i)
	r.kafka.ControlKey(int16(kmsg.OffsetForLeaderEpoch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		cut := kmsg.NewOffsetForLeaderEpochResponseTopicPartition()
		cut.LeaderEpoch, cut.EndOffset = 0, 3
		reply := request.ResponseKind().(*kmsg.OffsetForLeaderEpochResponse)
		reply.Topics = []kmsg.OffsetForLeaderEpochResponseTopic{{Topic: topic, Partitions: []kmsg.OffsetForLeaderEpochResponseTopicPartition{cut}}}
		return reply, nil, true
	})
	r.check(r.kafka.MoveTopicPartition(topic, 0, (r.kafka.LeaderFor(topic, 0)+1)%3))
	r.await("resets", 1, func() int64 { return i.Stats().Resets })
	r.expect(i, map[string]int64{"a": 3, "new": 4})
}

func TestRecreatedTopicIsReadFromItsStart(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	i := r.start()
	must(i.post(event("a"), ""))(t)
	r.drain(i)

	r.check(r.kafka.DeleteTopic(topic))
	testserver.Eventually(t, func() error {
		if !errors.Is(i.Ping(t.Context()), kerr.UnknownTopicOrPartition) {
			return errors.New("the topic is not missed")
		}
		return nil
	})
	r.check(r.kafka.CreateTopic(topic, partitions, nil))
	testserver.Eventually(t, func() error { return i.Ping(t.Context()) })
	must(i.post(lines(event("a"), event("a")), ""))(t)
	r.expect(i, map[string]int64{"a": 3})
	r.await("resets", 1, func() int64 { return i.Stats().Resets })

	// And again, with no instance running.
	i.leave()
	r.check(r.kafka.DeleteTopic(topic))
	r.check(r.kafka.CreateTopic(topic, partitions, nil))
	i = r.start()
	must(i.post(lines(event("a"), event("a"), event("a")), ""))(t)
	r.expect(i, map[string]int64{"a": 6})
	r.await("resets", 1, func() int64 { return i.Stats().Resets })
}

func TestRestoredDatabaseCatchesUp(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	i := r.start()
	r.write(0, event("a"))
	r.drain(i)
	// The log keeps what the restore would have taken, so the record shows twice when it is read again.
	must(i.move(t.Context(), partitionCursor(topic, r.kafka.TopicInfo(topic).TopicID, 0), 1, 0))(t)
	r.write(0, event("b"))
	r.expect(i, map[string]int64{"a": 2, "b": 1})
}
