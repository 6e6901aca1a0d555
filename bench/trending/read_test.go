package trending

import (
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// readers is few, since each of the baseline's reads blocks Redis for seconds.
// Each asks again as soon as it has its answer: the loop is closed.
const readers = 4

// p99Millis reads for a while with all the readers, and at least once with each,
// while write adds a tenth of a second's events every tenth of a second.
func p99Millis(b *testing.B, lasting time.Duration, read, write func() error) float64 {
	end := time.Now().Add(lasting)
	var group sync.WaitGroup
	group.Go(func() {
		for tick := time.Tick(100 * time.Millisecond); time.Now().Before(end); <-tick {
			if err := write(); err != nil {
				b.Error(err)
			}
		}
	})
	times := make([][]float64, readers)
	for i := range times {
		group.Go(func() {
			for began := time.Now(); began.Before(end); began = time.Now() {
				if err := read(); err != nil {
					b.Error(err)
					return
				}
				times[i] = append(times[i], time.Since(began).Seconds()*1000)
			}
		})
	}
	group.Wait()
	all := slices.Concat(times...)
	slices.Sort(all)
	return all[len(all)*99/100]
}

func BenchmarkRead(b *testing.B) {
	const perMinute = 60_000
	clock := testserver.NewClock(time.Now())
	r, plain := startRig(b, testserver.StartPostgres(b).NewDatabase(b), clock), startRedis(b)
	for minute := range 60 {
		events, at := draw(uint64(minute), perMinute), clock.Now().Add(-time.Duration(minute)*time.Minute)
		plainMinute(b, plain, minute, events)
		r.add(perMinute, func(i int) trending.Event { return trending.Event{Category: category, Item: name(events[i]), Time: at} })
	}
	must(b, r.Engine.Sync(ctx))

	read := func() error { return r.call(http.MethodGet, "/v1/topk?category="+category+"&k=100", nil) }
	began := time.Now()
	must(b, read())
	first := time.Since(began).Seconds() * 1000

	more := draw(100, 100)
	body := bodies(more, 100, false)[0]
	ours := p99Millis(b, 5*time.Second, read, func() error { return r.call(http.MethodPost, "/v1/events", body) })
	theirs := p99Millis(b, time.Second, func() error { return plainRead(plain) }, func() error {
		pipe := plain.Pipeline()
		for _, item := range more {
			pipe.ZIncrBy(ctx, plainKey(0), 1, name(item))
		}
		_, err := pipe.Exec(ctx)
		return err
	})
	report.Row{Measure: "Top 100 of an hour at 1,000 tags/s through HTTP, p99, while ingesting", Baseline: "a 60-key union for each read",
		Unit: "ms", Ours: ours, Theirs: theirs, Target: 1.0 / 1000, LowerIsBetter: true}.Print()

	unions := slowMillis(b, plain)
	report.Row{Measure: "The same list, at an instance's first read", Baseline: "one union", Unit: "ms", Ours: first, Theirs: unions[readers], LowerIsBetter: true}.Print()
	must(b, r.rdb.SlowLogReset(ctx).Err())
	r.ingest(draw(101, 8_000_000), 1000, false)
	scripts := slowMillis(b, r.rdb)
	// Each union is in the log twice: as a command, and as the script around it.
	report.Row{Measure: "Longest single script at full rate", Baseline: "that union", Unit: "ms",
		Ours: scripts[0], Theirs: unions[readers], Target: 1.0 / 100, LowerIsBetter: true}.Print()
	report.Figure("Median of the scripts over 1 ms at full rate", scripts[len(scripts)/2], "ms")
}
