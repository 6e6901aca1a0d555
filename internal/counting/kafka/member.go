package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"
)

const (
	// sessionTimeout is how long a dead instance keeps its partitions.
	sessionTimeout = 15 * time.Second

	maxFetchBytes  = 4 << 20 // from each broker, compressed
	maxPollRecords = 100_000

	// maxCommits partitions are committed at once, which lets them share a transaction.
	maxCommits = 16
)

var errTopicChanged = errors.New("the topic has a new id")

// member is one membership of the consumer group, which reads the topic with one id. Whenever its
// position in a partition is in doubt, it ends, and a new member starts from the cursors.
type member struct {
	*Stream
	id     topicID
	origin []byte // this database's value for countedHeader
	reader *kgo.Client

	mu      sync.Mutex
	inGroup bool
	owned   map[int32]bool  // the partitions that are assigned
	at      map[int32]int64 // the highest value seen of each partition's cursor
}

func (s *Stream) consume(ctx context.Context) {
	for first := true; first || s.pause(ctx); first = false {
		// watchTopic reports a topic that cannot be reached.
		if id, err := s.currentTopic(ctx); err == nil {
			m := &member{Stream: s, id: id, at: map[int32]int64{}, owned: map[int32]bool{}}
			if err := m.run(ctx); ctx.Err() == nil {
				s.cfg.Logger.Warn("joining the Kafka group again", "reason", err)
			}
		}
	}
}

func (m *member) run(ctx context.Context) (err error) {
	if m.origin, err = m.originID(ctx); err != nil {
		return err
	}
	if err := m.adopt(ctx); err != nil {
		return err
	}
	if err := m.noteTopic(ctx, m.id); err != nil {
		return err
	}
	clientCtx, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	m.reader, err = kgo.NewClient(slices.Concat(m.connection, []kgo.Opt{
		kgo.WithContext(clientCtx),
		kgo.ConsumerGroup(m.cfg.Group),
		kgo.ConsumeTopics(m.cfg.Topic),
		kgo.SessionTimeout(sessionTimeout),
		kgo.HeartbeatInterval(m.cfg.interval),
		kgo.MetadataMaxAge(30 * m.cfg.interval), // how soon new partitions are noticed
		kgo.FetchMaxWait(m.cfg.interval),
		kgo.FetchMaxBytes(maxFetchBytes),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(), // so that cursors pass the ends of transactions
		kgo.ConsumeResetOffset(kgo.NoResetOffset()),
		kgo.AdjustFetchOffsetsFn(m.assigned),
		kgo.OnPartitionsAssigned(m.joined),
		kgo.OnPartitionsRevoked(m.revoked),
		kgo.OnPartitionsLost(m.expelled),
		kgo.AutoCommitMarks(), // for lag monitors alone
		kgo.AutoCommitInterval(m.cfg.interval),
	})...)
	if err != nil {
		return err
	}
	m.member.Store(m)
	for err == nil {
		err = m.poll(ctx)
	}
	m.member.Store(nil)
	// Leaving hands the partitions on at once, but is not worth a long wait.
	defer time.AfterFunc(m.cfg.brokerTimeout/2, abandon).Stop()
	m.reader.Close()
	return err
}

// poll counts what has arrived. An error ends the member.
func (m *member) poll(ctx context.Context) error {
	wait, cancel := context.WithTimeout(ctx, m.cfg.interval)
	defer cancel()
	fetches := m.reader.PollRecords(wait, maxPollRecords)
	if m.topic.Load().id != m.id {
		return errTopicChanged
	}
	// One partition can come in several pieces, which are in order.
	partitions := map[int32]kgo.FetchPartition{}
	for _, fetch := range fetches {
		for _, topic := range fetch.Topics {
			if topic.TopicID != m.id && topic.TopicID != (topicID{}) {
				return errTopicChanged
			}
			for _, p := range topic.Partitions {
				if err := m.fetchFailed(ctx, p); err != nil {
					return err
				}
				if len(p.Records) > 0 {
					if earlier, found := partitions[p.Partition]; found {
						p.Records = slices.Concat(earlier.Records, p.Records)
					}
					partitions[p.Partition] = p
				}
			}
		}
	}
	var commits errgroup.Group
	commits.SetLimit(maxCommits)
	for _, p := range partitions {
		commits.Go(func() error { return m.countPartition(ctx, p) })
	}
	return errors.Join(commits.Wait(), ctx.Err())
}

// fetchFailed returns an error when the client will not recover by itself.
func (m *member) fetchFailed(ctx context.Context, p kgo.FetchPartition) error {
	var cut *kgo.ErrDataLoss
	switch {
	case p.Err == nil || errors.Is(p.Err, context.DeadlineExceeded) || errors.Is(p.Err, context.Canceled):
		return nil
	case errors.As(p.Err, &cut):
		return errors.Join(p.Err, m.rewind(ctx, p.Partition, m.cursor(p.Partition), cut.ResetTo))
	case errors.Is(p.Err, kerr.OffsetOutOfRange) || errors.Is(p.Err, kerr.UnknownTopicID):
		return p.Err
	}
	m.cfg.Logger.Warn("reading from Kafka failed", "partition", p.Partition, "error", p.Err)
	return nil
}
