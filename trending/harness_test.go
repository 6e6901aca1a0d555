package trending_test

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/trendline/trendline/internal/counting/eventlog"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// noon is a Monday, half an hour and half a minute past twelve.
var noon = time.Date(2026, 3, 16, 12, 30, 30, 0, time.UTC)

var quiet = slog.New(slog.DiscardHandler)

func init() { logging.Disable() } // go-redis prints every failure to dial a Redis that a test has killed.

// world is the servers and the clock that a test's engines share.
type world struct {
	*testing.T
	ctx   context.Context
	redis *testserver.Redis
	rdb   redis.UniversalClient
	db    *sqldb.DB // nil for engines without a log
	clock *testserver.Clock
}

func newWorld(t *testing.T, databaseURL string, redisArgs ...string) *world {
	w := &world{T: t, ctx: context.Background(), redis: testserver.StartRedis(t, redisArgs...), clock: testserver.NewClock(noon)}
	w.rdb = w.redis.Client()
	if databaseURL != "" {
		w.db = w.openDB(databaseURL)
	}
	return w
}

func sqliteWorld(t *testing.T) *world {
	t.Parallel()
	return newWorld(t, testserver.SQLiteURL(t))
}

// eachStore runs a test on both databases.
func eachStore(t *testing.T, test func(w *world)) {
	t.Parallel()
	testserver.EachStore(t, func(t *testing.T, url string) { test(newWorld(t, url)) })
}

func (w *world) must(err error) {
	w.Helper()
	testserver.Must(w, err)
}

func (w *world) openDB(url string) *sqldb.DB {
	db, err := sqldb.Open(w.ctx, url)
	w.must(err)
	w.Cleanup(func() { _ = db.Close() })
	return db
}

func (w *world) openStorage() ingest.Storage {
	storage, err := eventlog.Open(w.ctx, w.db, eventlog.Options{Now: w.clock.Now, Logger: quiet})
	w.must(err)
	return storage
}

// engine is an Engine, with the half of it that only the server reaches.
type engine struct {
	*trending.Engine
	in *ingest.Pipeline
}

// engine starts an instance, which is closed when the test ends.
func (w *world) engine(opts trending.Options) *engine {
	w.Helper()
	if w.db == nil {
		return w.engineOver(ingest.Storage{}, opts)
	}
	return w.engineOver(w.openStorage(), opts)
}

func (w *world) engineOver(storage ingest.Storage, opts trending.Options) *engine {
	w.Helper()
	if opts.Logger = quiet; opts.Now == nil {
		opts.Now = w.clock.Now
	}
	in, err := ingest.Start(w.rdb, storage, ingest.Config(opts))
	w.must(err)
	e := &engine{trending.Over(in), in}
	w.Cleanup(func() { _ = e.Close(w.ctx) })
	return e
}

func (w *world) add(e *engine, events ...trending.Event) {
	w.Helper()
	w.must(e.Add(w.ctx, events...))
}

// addTx adds events as a tweet's transaction does.
func (w *world) addTx(e *engine, events ...trending.Event) {
	w.Helper()
	var converted []ingest.Event
	for _, ev := range events {
		converted = append(converted, ingest.Event(ev))
	}
	w.must(w.db.Tx(w.ctx, func(tx *sql.Tx) error { return e.in.AddTx(w.ctx, tx, slices.Values(converted)) }))
}

// top returns a list that has every acknowledged event.
func (w *world) top(e *engine, q trending.Query) *trending.Result {
	w.Helper()
	w.sync(e)
	return w.whole(e, q)
}

// sync waits out a client that has not yet noticed that Redis is back.
func (w *world) sync(e *engine) {
	w.Helper()
	testserver.Eventually(w, func() error { return e.Sync(w.ctx) })
}

// whole returns the first list that claims to be whole: another instance may still be announcing a recovery.
func (w *world) whole(e *engine, q trending.Query) (result *trending.Result) {
	w.Helper()
	testserver.Eventually(w, func() (err error) {
		if result, err = e.Top(w.ctx, q); err == nil && (result.Rebuilding || result.Stale) {
			err = fmt.Errorf("got %+v", result)
		}
		return err
	})
	return result
}

func (w *world) ago(d time.Duration) time.Time { return w.clock.Now().Add(-d) }

func tag(item string, count int64) trending.Event {
	return trending.Event{Category: trending.Hashtag, Item: item, Count: count}
}

func tagAt(item string, count int64, at time.Time) trending.Event {
	return trending.Event{Category: trending.Hashtag, Item: item, Count: count, Time: at}
}

func counts(r *trending.Result) map[string]int64 {
	counts := map[string]int64{}
	for _, item := range r.Items {
		counts[item.Key] = item.ApproxCount
	}
	return counts
}

func keys(r *trending.Result) []string {
	keys := []string{}
	for _, item := range r.Items {
		keys = append(keys, item.Key)
	}
	return keys
}

func (w *world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Fatalf("-want +got:\n%s", diff)
	}
}

// eventually waits for background work alone to give these counts.
func (w *world) eventually(e *engine, q trending.Query, want map[string]int64) {
	w.Helper()
	testserver.Eventually(w, func() error {
		got, err := e.Top(w.ctx, q)
		if err == nil && (got.Rebuilding || got.Stale || !cmp.Equal(counts(got), want)) {
			err = fmt.Errorf("got %+v, want %v", got, want)
		}
		return err
	})
}
