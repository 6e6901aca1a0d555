package events

import (
	"bytes"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/eventlog"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/kafka"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

const writers = 8

var must = testserver.Must

// rate sends every request, waits until all their events are read, and returns events a second.
func rate(b *testing.B, requests [][]byte, send func([]byte) error, read func() int64) float64 {
	var sending errgroup.Group
	sending.SetLimit(writers)
	start, want := time.Now(), read()+int64(len(requests)*perBody)
	for _, body := range requests {
		sending.Go(func() error { return send(body) })
	}
	must(b, sending.Wait())
	testserver.Eventually(b, func() error {
		if got := read(); got != want {
			return fmt.Errorf("read %d of %d", got, want)
		}
		return nil
	})
	return float64(len(requests)*perBody) / time.Since(start).Seconds()
}

// The baseline does only what Kafka itself needs: a keyed record an event, written and read.
func BenchmarkThroughKafka(b *testing.B) {
	ctx, requests := b.Context(), bodies(400, false)
	cluster, err := kfake.NewCluster(kfake.SeedTopics(16, "bare"))
	must(b, err)
	defer cluster.Close()

	bare, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.DefaultProduceTopic("bare"), kgo.ConsumeTopics("bare"))
	must(b, err)
	var (
		read    atomic.Int64
		reading errgroup.Group
	)
	reading.Go(func() error {
		for fetches := bare.PollFetches(ctx); !fetches.IsClientClosed(); fetches = bare.PollFetches(ctx) {
			read.Add(int64(fetches.NumRecords()))
		}
		return nil
	})
	produce := func(body []byte) error {
		records := make([]*kgo.Record, 0, perBody)
		for line := range bytes.Lines(body) {
			records = append(records, kgo.KeySliceRecord(line[:bytes.IndexByte(line, ',')], line))
		}
		return bare.ProduceSync(ctx, records...).FirstErr()
	}
	rate(b, requests[:1], produce, read.Load) // connects
	theirs := rate(b, requests, produce, read.Load)
	bare.Close()
	must(b, reading.Wait())

	db, err := sqldb.Open(ctx, testserver.StartPostgres(b).NewDatabase(b))
	must(b, err)
	defer db.Close()
	log, err := eventlog.Open(ctx, db, eventlog.Options{})
	must(b, err)
	pipeline, err := ingest.Start(testserver.StartRedis(b).Client(), log, ingest.Config{})
	must(b, err)
	defer pipeline.Close(ctx)
	stream, err := kafka.Open(pipeline, kafka.Config{Brokers: cluster.ListenAddrs(), Consume: true, Logger: slog.New(slog.DiscardHandler)})
	must(b, err)
	defer stream.Close()
	publish := func(body []byte) error {
		batch := pipeline.NewBatch()
		defer batch.Release()
		_, err := eventjson.Parse(body, batch)
		if err == nil {
			_, err = stream.Publish(ctx, body, batch, ingest.Guard{})
		}
		return err
	}
	consumed := func() int64 { return stream.Stats().Consumed }
	rate(b, requests[:1], publish, consumed) // joins the group
	report.Row{
		Measure: "Events/s checked, written to kfake, read back and logged", Baseline: "franz-go alone, writing and reading", Unit: "events/s",
		Ours: rate(b, requests, publish, consumed), Theirs: theirs, Target: 0.5,
	}.Print()
}
