package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/trendline/trendline/internal/platform/fault"
)

// topicID tells a topic from an earlier one of its name. Before Kafka 2.8 it is zero.
type topicID = [16]byte

// topicState is the outcome of the latest check.
type topicState struct {
	id  topicID // the last one seen
	err error
}

// lastConnectError keeps why the latest connection failed, which says more than the
// timeout that ends the client's retries.
type lastConnectError struct{ atomic.Pointer[error] }

// OnBrokerConnect implements kgo.HookBrokerConnect.
func (l *lastConnectError) OnBrokerConnect(broker kgo.BrokerMetadata, _ time.Duration, _ net.Conn, err error) {
	if err == nil {
		l.Store(nil)
		return
	}
	err = fmt.Errorf("connecting to %s:%d (check its address, TLS and SASL): %w", broker.Host, broker.Port, err)
	l.Store(&err)
}

// Ping returns why the latest check of the topic failed, or nil.
func (s *Stream) Ping(ctx context.Context) error {
	_, err := s.currentTopic(ctx)
	return err
}

func (s *Stream) currentTopic(ctx context.Context) (topicID, error) {
	select {
	case <-s.checked:
		state := s.topic.Load()
		return state.id, state.err
	case <-ctx.Done():
		return topicID{}, fault.Unavailable.Wrap(ctx.Err(), "Kafka has not answered yet")
	}
}

// watchTopic checks the topic again and again, so that requests are refused at
// once, with nothing written, while it cannot be reached.
func (s *Stream) watchTopic(ctx context.Context) {
	var last topicState
	for first, seen := true, false; first || s.pause(ctx); first = false {
		partitions := s.cfg.Partitions
		if seen {
			partitions = 0 // whoever deletes the topic may be about to make it again, their own way
		}
		id, err := s.checkTopic(ctx, s.cfg.Topic, partitions)
		switch {
		case err != nil:
			if refusal := s.connectErr.Load(); refusal != nil && errors.Is(err, context.DeadlineExceeded) {
				err = *refusal
			}
			if last.err == nil && ctx.Err() == nil {
				s.cfg.Logger.Error("Kafka is unavailable, so events are refused", "error", err)
			}
			id, err = last.id, fault.Unavailable.Wrap(err, "Kafka is unavailable")
		case seen && id != last.id:
			s.client.PurgeTopicsFromClient(s.cfg.Topic)
			fallthrough
		case first || last.err != nil:
			s.cfg.Logger.Info("connected to Kafka")
		}
		last, seen = topicState{id, err}, seen || err == nil
		s.topic.Store(&topicState{id, err})
		if first {
			close(s.checked)
		}
	}
}

// checkTopic returns a topic's id. Given a number of partitions, it creates one that is missing.
func (s *Stream) checkTopic(ctx context.Context, topic string, partitions int) (topicID, error) {
	ctx, cancel := context.WithTimeout(ctx, s.cfg.brokerTimeout)
	defer cancel()
	id, err := s.lookUp(ctx, topic)
	if partitions == 0 || !errors.Is(err, kerr.UnknownTopicOrPartition) {
		return id, err
	}
	if err := s.create(ctx, topic, partitions); err != nil {
		return id, err
	}
	// Brokers hear of a new topic a moment after it is made.
	for id, err = s.lookUp(ctx, topic); kerr.IsRetriable(err) && s.pause(ctx); {
		id, err = s.lookUp(ctx, topic)
	}
	return id, err
}

func (s *Stream) lookUp(ctx context.Context, topic string) (topicID, error) {
	described, err := s.describe(ctx, topic)
	return described.TopicID, err
}

func (s *Stream) describe(ctx context.Context, topic string) (none kmsg.MetadataResponseTopic, _ error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &topic}}
	reply, err := request.RequestWith(ctx, s.client)
	if err != nil {
		return none, err
	}
	if len(reply.Topics) != 1 {
		return none, fmt.Errorf("asked about one topic, heard of %d", len(reply.Topics))
	}
	return reply.Topics[0], kerr.ErrorForCode(reply.Topics[0].ErrorCode)
}

// create makes a topic with the brokers' default replication, unless it exists.
func (s *Stream) create(ctx context.Context, topic string, partitions int) error {
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{{Topic: topic, NumPartitions: int32(partitions), ReplicationFactor: -1}}
	reply, err := request.RequestWith(ctx, s.client)
	if err == nil && len(reply.Topics) == 1 {
		err = kerr.ErrorForCode(reply.Topics[0].ErrorCode)
	}
	if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
		return fmt.Errorf("creating topic %s: %w", topic, err)
	}
	return nil
}
