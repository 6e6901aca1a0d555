package trending

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/bench/internal/redisinfo"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

const (
	items    = 100_000_000
	category = "video"
	// clients is the concurrency on both sides of every comparison.
	clients = 16
	// patience is how often a writer that outruns the fold tries again. Each refusal takes a second.
	patience = 60
)

var ctx = context.Background()

func newZipf(seed uint64, items uint64) *rand.Zipf {
	return rand.NewZipf(rand.New(rand.NewPCG(seed, 1)), 1.1, 1, items-1)
}

func name(item uint64) string { return "v" + strconv.FormatUint(item, 10) }

var must = testserver.Must

// rig is a whole server on its own Redis.
type rig struct {
	*server.Server
	b      *testing.B
	rdb    *redis.Client
	client *http.Client
}

// startRig starts a server on a database, or on SQLite, with a clock, or the real one.
func startRig(b *testing.B, databaseURL string, clock *testserver.Clock) *rig {
	rdb := startRedis(b)
	s := servertest.Start(b, func(s *config.Settings) { s.RedisURL, s.DatabaseURL = "redis://"+rdb.Options().Addr, databaseURL }, clock)
	must(b, s.Engine.Sync(ctx))
	return &rig{s, b, rdb, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * clients}}}
}

func startRedis(b *testing.B) *redis.Client {
	server := testserver.StartRedis(b, "--slowlog-log-slower-than", "1000", "--slowlog-max-len", "10000")
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: 5 * time.Minute, PoolSize: clients})
	b.Cleanup(func() { _ = rdb.Close() })
	return rdb
}

func (r *rig) call(method, path string, body []byte) error {
	request, err := http.NewRequest(method, r.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-ndjson")
	reply, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if _, err = io.Copy(io.Discard, reply.Body); err == nil && reply.StatusCode >= 300 {
		if err = fmt.Errorf("%s %s: %s", method, path, reply.Status); reply.StatusCode == http.StatusServiceUnavailable {
			err = errors.Join(err, trending.ErrUnavailable)
		}
	}
	return err
}

func persist(write func() error) error {
	err := write()
	for tries := 0; errors.Is(err, trending.ErrUnavailable) && tries < patience; tries++ {
		err = write()
	}
	return err
}

// add counts n events without HTTP, in batches.
func (r *rig) add(n int, next func(i int) trending.Event) {
	for done := 0; done < n; {
		batch := r.Pipeline.NewBatch()
		for ; done < n && batch.Len() < 50_000; done++ {
			if err := batch.Add(ingest.Event(next(done))); err != nil {
				r.b.Fatal(err)
			}
		}
		must(r.b, persist(func() error {
			_, err := r.Pipeline.Commit(ctx, batch, ingest.Guard{})
			return err
		}))
		batch.Release()
	}
}

// timeJobs does n jobs with all the clients, and returns the seconds that took.
func timeJobs(b *testing.B, n int, job func(i int) error) float64 {
	began := time.Now()
	var next atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = job(i)
			}
			return err
		})
	}
	must(b, group.Wait())
	return time.Since(began).Seconds()
}

func megabytes(b *testing.B, rdb *redis.Client) float64 { return redisinfo.Bytes(b, rdb) / 1e6 }

// slowMillis returns the times of the commands in SLOWLOG, longest first.
func slowMillis(b *testing.B, rdb *redis.Client) (millis []float64) {
	entries, err := rdb.SlowLogGet(ctx, -1).Result()
	must(b, err)
	for _, entry := range entries {
		millis = append(millis, entry.Duration.Seconds()*1000)
	}
	slices.Sort(millis)
	slices.Reverse(millis)
	return millis
}
