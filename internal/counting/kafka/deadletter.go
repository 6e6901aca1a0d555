package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// The headers of a dead letter.
const (
	reasonHeader = "trendline-reason"
	sourceHeader = "trendline-source"   // topic/partition/offset
	cutHeader    = "trendline-cut-from" // the size of a value that was too long to keep whole
)

const (
	// A dead letter has to fit Kafka's default limit of about 1 MB.
	maxDeadKey   = 4 << 10
	maxDeadValue = 900 << 10

	// maxLogged bounds the log lines for one fetch of a partition.
	maxLogged = 10

	// deadLetterRest is how long a failed dead-letter topic is left alone, so
	// that waiting for it does not hold up good records.
	deadLetterRest = time.Minute
)

// rejection is why a record cannot be counted.
type rejection struct {
	reason error
	sent   bool
}

// deadLetter sets aside those of records that are bad, and returns how many are.
// It cannot fail: where the dead-letter topic will not have them, the log says where they are.
func (s *Stream) deadLetter(ctx context.Context, records []*kgo.Record, bad map[int64]rejection) (rejected int) {
	var letters []*kgo.Record
	for _, r := range records {
		why, isBad := bad[r.Offset]
		if !isBad {
			continue
		}
		if rejected++; why.sent {
			continue
		}
		bad[r.Offset] = rejection{reason: why.reason, sent: true}
		if letters = append(letters, s.letter(r, why.reason)); len(letters) <= maxLogged {
			s.cfg.Logger.Warn("setting aside a bad Kafka record", "partition", r.Partition, "offset", r.Offset, "reason", why.reason)
		}
	}
	if len(letters) == 0 {
		return rejected
	}
	if err := s.sendLetters(ctx, letters); err != nil {
		s.cfg.Logger.Error("bad records were skipped without a copy in the dead-letter topic", "records", len(letters),
			"partition", records[0].Partition, "from", records[0].Offset, "to", records[len(records)-1].Offset+1, "error", err)
	}
	return rejected
}

func (s *Stream) letter(r *kgo.Record, reason error) *kgo.Record {
	letter := &kgo.Record{
		Topic: s.cfg.DeadLetterTopic,
		Key:   r.Key[:min(len(r.Key), maxDeadKey)],
		Value: r.Value[:min(len(r.Value), maxDeadValue)],
		Headers: []kgo.RecordHeader{
			{Key: reasonHeader, Value: []byte(reason.Error())},
			{Key: sourceHeader, Value: fmt.Appendf(nil, "%s/%d/%d", r.Topic, r.Partition, r.Offset)},
		},
	}
	if len(r.Value) > maxDeadValue {
		letter.Headers = append(letter.Headers, kgo.RecordHeader{Key: cutHeader, Value: fmt.Append(nil, len(r.Value))})
	}
	return letter
}

func (s *Stream) sendLetters(ctx context.Context, letters []*kgo.Record) (err error) {
	if s.cfg.Now().UnixNano() < s.deadLettersResume.Load() {
		return errors.New("it failed less than a minute ago")
	}
	defer func() {
		if err != nil && ctx.Err() == nil {
			s.deadLettersResume.Store(s.cfg.Now().Add(deadLetterRest).UnixNano())
			s.client.PurgeTopicsFromClient(s.cfg.DeadLetterTopic)
		}
	}()
	if _, err := s.checkTopic(ctx, s.cfg.DeadLetterTopic, 1); err != nil {
		return err
	}
	d := s.newDelivery(ctx)
	for _, letter := range letters {
		if d.send(letter) != nil {
			break
		}
	}
	return d.wait()
}
