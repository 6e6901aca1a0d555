package kafka

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	// Past these, requests wait for Kafka.
	maxBufferedRecords = 100_000
	maxBufferedBytes   = 32 << 20

	// slab is how many records are allocated together.
	slab = 256
)

func producerOptions(topic string) []kgo.Opt {
	// The client is idempotent by default, so its own retries write nothing twice.
	return []kgo.Opt{
		kgo.DefaultProduceTopic(topic),
		kgo.RequiredAcks(kgo.AllISRAcks()),
		kgo.RecordPartitioner(spreading{}),
		kgo.ProducerLinger(2 * time.Millisecond),
		kgo.MaxBufferedRecords(maxBufferedRecords),
		kgo.MaxBufferedBytes(maxBufferedBytes),
	}
}

// Publish takes the place of the engine's Commit, and returns once Kafka has
// every event of body. The batch must be what eventjson.Parse made of body.
//
// With a guard, the events count once or not at all. Without one, an error from
// Kafka may leave some of them in the topic, and those are counted.
func (s *Stream) Publish(ctx context.Context, body []byte, batch *ingest.Batch, guard ingest.Guard) (int, error) {
	accepted, replayed, err := s.pipeline.Admit(ctx, batch, guard)
	if err != nil || replayed {
		return accepted, err
	}
	if err := s.Ping(ctx); err != nil {
		return 0, err
	}
	if guard.Key == "" && guard.Cursor.Name == "" {
		return s.produce(ctx, body, batch.FieldNames, nil)
	}
	origin, err := s.originID(ctx)
	if err != nil {
		return 0, err
	}
	if _, err := s.produce(ctx, body, batch.FieldNames, []kgo.RecordHeader{{Key: countedHeader, Value: origin}}); err != nil {
		return 0, err
	}
	return s.pipeline.Commit(ctx, batch, guard)
}

func (s *Stream) produce(ctx context.Context, body []byte, fields eventjson.FieldNames, headers []kgo.RecordHeader) (int, error) {
	var (
		now     = s.cfg.Now().Truncate(time.Millisecond)
		records []kgo.Record
		text    []byte // keys and values; Kafka's client may hold them after body is reused
		made    int
	)
	d := s.newDelivery(ctx)
	n, err := eventjson.Each(body, fields, func(ev ingest.Event) error {
		if ev.Time.IsZero() {
			ev.Time = now
		}
		// Slabs grow with the request, so a single event takes little.
		if len(records) == 0 {
			records = make([]kgo.Record, min(made+1, slab))
		}
		if size := 2*len(ev.Item) + len(ev.Category) + len(ev.UserID) + 2*len(ev.Fields) + 128; cap(text) < size {
			text = make([]byte, 0, size*min(made+1, slab))
		}
		text = eventjson.Append(append(text, ev.Item...), ev)
		r := &records[0]
		r.Key, r.Value, r.Headers = text[:len(ev.Item)], text[len(ev.Item):], headers
		records, text, made = records[1:], text[len(text):], made+1
		return d.send(r)
	})
	if failed := d.wait(); failed != nil {
		return 0, fault.Unavailable.Wrap(failed, "Kafka did not acknowledge the events")
	}
	s.produced.Add(int64(n))
	return n, err
}
