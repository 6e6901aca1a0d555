package kafka

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/eventlog"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

const (
	topic      = "trendline-events"
	partitions = 4
)

var start = time.Date(2026, 3, 19, 18, 4, 5, 0, time.UTC)

// rig is a fake Kafka, a real Redis and a real database, for instances to share.
type rig struct {
	*testing.T
	kafka    *kfake.Cluster
	outsider *kgo.Client // writes to the partition that a record names
	redis    *testserver.Redis
	db       *sqldb.DB
	clock    *testserver.Clock
	options  ingest.Config
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func (r *rig) check(err error) {
	r.Helper()
	testserver.Must(r, err)
}

func newRig(t *testing.T, databaseURL string, opts ...kfake.Opt) *rig {
	r := &rig{T: t, redis: testserver.StartRedis(t), clock: testserver.NewClock(start)}
	r.kafka = must(kfake.NewCluster(append(opts, kfake.SeedTopics(partitions, topic))...))(t)
	t.Cleanup(r.kafka.Close)
	r.outsider = r.client(kgo.DefaultProduceTopic(topic), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	r.useDatabase(databaseURL)
	return r
}

func (r *rig) useDatabase(url string) {
	db := must(sqldb.Open(r.Context(), url))(r)
	r.Cleanup(func() { db.Close() })
	r.db = db
}

func (r *rig) client(opts ...kgo.Opt) *kgo.Client {
	client := must(kgo.NewClient(append(opts, kgo.SeedBrokers(r.kafka.ListenAddrs()...), kgo.MetadataMinAge(50*time.Millisecond))...))(r)
	r.Cleanup(client.Close)
	return client
}

// instance is a Stream with an engine of its own.
type instance struct {
	*Stream
	leave func()
}

func (r *rig) start(change ...func(*Config)) instance {
	logger := slog.New(slog.NewTextHandler(r.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	options := r.options
	options.Now, options.Logger = r.clock.Now, logger
	log := must(eventlog.Open(r.Context(), r.db, eventlog.Options{Now: r.clock.Now, Logger: logger}))(r)
	pipeline := must(ingest.Start(r.redis.Client(), log, options))(r)
	r.Cleanup(func() { _ = pipeline.Close(context.Background()) })
	cfg := Config{Brokers: r.kafka.ListenAddrs(), Consume: true, Now: r.clock.Now, Logger: logger, brokerTimeout: 2 * time.Minute, interval: 100 * time.Millisecond}
	for _, fn := range change {
		fn(&cfg)
	}
	s := must(Open(pipeline, cfg))(r)
	leave := sync.OnceFunc(s.Close)
	r.Cleanup(leave)
	return instance{s, leave}
}

func publishOnly(c *Config) { c.Consume = false }

// post does what the route does.
func (i instance) post(body, key string) (int, error) {
	batch := i.pipeline.NewBatch()
	defer batch.Release()
	if _, err := eventjson.Parse([]byte(body), batch); err != nil {
		return 0, err
	}
	return i.Publish(context.Background(), []byte(body), batch, ingest.Guard{Key: key, Fingerprint: []byte(body)})
}

func event(item string) string { return fmt.Sprintf(`{"item_id":%q,"type":"v"}`, item) }

// write produces values as another program would.
func (r *rig) write(partition int32, values ...string) {
	r.Helper()
	var records []*kgo.Record
	for _, v := range values {
		records = append(records, &kgo.Record{Partition: partition, Value: []byte(v), Timestamp: r.clock.Now()})
	}
	r.check(r.outsider.ProduceSync(r.Context(), records...).FirstErr())
}

// size returns how many records were ever written to a topic.
func (r *rig) size(topic string) (n int) {
	for _, p := range r.kafka.PartitionInfos(topic) {
		n += int(p.HighWatermark)
	}
	return n
}

// read returns all the records of a topic.
func (r *rig) read(topic string) (records []*kgo.Record) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	for reader := r.client(kgo.ConsumeTopics(topic)); len(records) < r.size(topic); {
		fetches := reader.PollFetches(ctx)
		r.check(fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

// drain waits until every cursor is at the end of its partition.
func (r *rig) drain(i instance) {
	r.Helper()
	testserver.Eventually(r, func() error {
		for _, p := range r.kafka.PartitionInfos(topic) {
			at, err := i.pipeline.Cursor(r.Context(), partitionCursor(topic, r.kafka.TopicInfo(topic).TopicID, p.Partition))
			if err != nil || at != p.HighWatermark {
				return fmt.Errorf("partition %d is at %d of %d: %w", p.Partition, at, p.HighWatermark, err)
			}
		}
		return nil
	})
}

// expect drains the topic and compares the event log, from which counts and archive both come, with want.
func (r *rig) expect(i instance, want map[string]int64) {
	r.Helper()
	r.drain(i)
	got := map[string]int64{}
	r.check(sqldb.Each(r.Context(), r.db.Read, func(rows *sql.Rows) error {
		var sealed []byte
		r.check(rows.Scan(&sealed))
		return record.Each(must(record.Unseal(sealed))(r), func(c *record.Count) error {
			got[string(c.Item)] += c.N
			return nil
		})
	}, "SELECT data FROM tl_log"))
	if !maps.Equal(got, want) {
		r.Fatalf("the log holds %v, want %v", got, want)
	}
}

// await waits until a figure of Stats, which trails the commit that it reports, is as wanted.
func (r *rig) await(name string, want int64, figure func() int64) {
	r.Helper()
	testserver.Eventually(r, func() error {
		if got := figure(); got != want {
			return fmt.Errorf("%s is %d, want %d", name, got, want)
		}
		return nil
	})
}

func header(r *kgo.Record, key string) string {
	if i := slices.IndexFunc(r.Headers, func(h kgo.RecordHeader) bool { return h.Key == key }); i >= 0 {
		return string(r.Headers[i].Value)
	}
	return ""
}

func lines(values ...string) string { return strings.Join(values, "\n") }
