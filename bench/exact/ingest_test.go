package exact_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

const (
	writers = 16
	// cycle is how many events are sent before the bodies repeat. They hold more
	// distinct items than the archive sums at once, so a repeat gains it nothing.
	cycle    = 10_000_000
	warmUp   = 12 * time.Second // two releases, by which the worker has caught up with the start
	measured = 20 * time.Second
)

// BenchmarkIngestWhileArchiving posts events as fast as they are acknowledged.
// With archiving on, the worker takes rows as soon as they are folded. The engine
// releases them every few seconds, so the measurement starts and ends as the
// worker finishes a release: then as many events are archived in it as arrive.
func BenchmarkIngestWhileArchiving(b *testing.B) {
	postgres := testserver.StartPostgres(b)
	for _, size := range []int{1000, 10_000} { // The two sizes of BenchmarkIngest.
		bodies := requestBodies(size)
		for _, store := range []struct {
			name string
			url  func(testing.TB) string
		}{{"PostgreSQL", postgres.NewDatabase}, {"SQLite", testserver.SQLiteURL}} {
			off, _ := ingest(b, store.url(b), bodies, false)
			on, share := ingest(b, store.url(b), bodies, true)
			report.Row{Measure: fmt.Sprintf("Ingest with archiving on, %s, %d events a request", store.name, size), Baseline: "off",
				Unit: "events/s", Ours: on, Theirs: off, Target: 0.8}.Print()
			report.Figure("Log records archived in that time, of those written", 100*share, "%")
		}
	}
}

func requestBodies(size int) [][]byte {
	source, bodies := newItems(2), make([][]byte, cycle/size)
	for i := range bodies {
		for range size {
			bodies[i] = append(appendName(append(bodies[i], `{"type":"video","item_id":"`...), source.next()), "\"}\n"...)
		}
	}
	return bodies
}

func ingest(b *testing.B, databaseURL string, bodies [][]byte, archiving bool) (perSecond, archivedShare float64) {
	dir := b.TempDir()
	server := servertest.Start(b, func(s *config.Settings) { s.DatabaseURL, s.ArchiveURL = databaseURL, "file://"+dir }, nil)
	defer server.Close(context.Background())
	db, err := sqldb.Open(b.Context(), databaseURL)
	must(b, err)
	defer db.Close()
	// The server's own worker waits for rows two minutes old, and so finds none.
	eager, err := archive.Open(db, archive.Options{URL: dir, MinAge: -1})
	must(b, err)

	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var group errgroup.Group
	var sent, accepted atomic.Int64
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: writers}}
	defer client.CloseIdleConnections()
	for range writers {
		group.Go(func() error {
			for ctx.Err() == nil {
				n, err := post(client, server.URL, bodies[sent.Add(1)%int64(len(bodies))])
				if err != nil {
					return err
				}
				accepted.Add(n)
			}
			return nil
		})
	}
	work := func(d time.Duration) {
		if !archiving {
			time.Sleep(d)
			return
		}
		for began, moved := time.Now(), false; !moved || time.Since(began) < d; {
			time.Sleep(200 * time.Millisecond)
			before, _ := logEnds(b, db)
			must(b, eager.Pass(b.Context()))
			after, _ := logEnds(b, db)
			moved = after > before
		}
	}
	work(warmUp)
	start, before := time.Now(), accepted.Load()
	firstBefore, nextBefore := logEnds(b, db)
	work(measured)
	perSecond = float64(accepted.Load()-before) * cycle / float64(len(bodies)) / time.Since(start).Seconds()
	first, next := logEnds(b, db)
	stop()
	must(b, group.Wait())
	return perSecond, (first - firstBefore) / (next - nextBefore)
}

// logEnds returns how many records have been archived, and how many written.
func logEnds(b *testing.B, db *sqldb.DB) (first, next float64) {
	must(b, db.Read.QueryRow(`SELECT sum(first_pos), sum(next_pos) FROM tl_log_partitions`).Scan(&first, &next))
	return first, next
}

// post returns how many requests were accepted: none when the server is overloaded.
func post(client *http.Client, url string, body []byte) (int64, error) {
	reply, err := client.Post(url+"/v1/events", "application/x-ndjson", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	switch reply.StatusCode {
	case http.StatusAccepted:
		return 1, err
	case http.StatusServiceUnavailable:
		time.Sleep(20 * time.Millisecond)
		return 0, err
	}
	return 0, fmt.Errorf("status %d: %s", reply.StatusCode, text)
}
