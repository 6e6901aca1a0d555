package timeline

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	cacheMisses    = "trendline_timeline_cache_misses_total"
	deliveries     = "trendline_deliveries_total"
	fanoutLag      = "trendline_fanout_lag_seconds"
	published      = "trendline_tweets_total"
	redisMemory    = "trendline_redis_used_memory_bytes"
	residentMemory = "process_resident_memory_bytes"

	// quietTime is longer than a gauge can be out of date, which is about a second.
	quietTime    = 1500 * time.Millisecond
	catchUpLimit = 5 * time.Minute
)

// scrape returns the values of metrics that have no labels. A missing one is an error.
func (s *site) scrape(names ...string) ([]float64, error) {
	page, err := s.call(http.MethodGet, "/metrics", nil)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(names))
	for i, name := range names {
		_, rest, found := bytes.Cut(page, []byte("\n"+name+" "))
		if !found {
			return nil, fmt.Errorf("/metrics has no %s", name)
		}
		text, _, _ := bytes.Cut(rest, []byte("\n"))
		if values[i], err = strconv.ParseFloat(string(text), 64); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (s *site) metric(name string) float64 {
	s.b.Helper()
	values, err := s.scrape(name)
	s.must(err)
	return values[0]
}

// watchPeak follows a gauge until stop is called, which returns its largest value.
func (s *site) watchPeak(name string) (stop func() float64) {
	values := s.sample(func() time.Duration { return 500 * time.Millisecond }, func() (float64, error) {
		values, err := s.scrape(name)
		if err != nil {
			return 0, err
		}
		return values[0], nil
	})
	return func() float64 { return slices.Max(values()) }
}

// backlog returns the changes that wait for fan-out, the search index, notifications or the tally, and how
// long ago the trends last had nothing left to count. That lag is never zero.
func (s *site) backlog() (pending float64, foldLag time.Duration) {
	s.b.Helper()
	values, err := s.scrape("trendline_fanout_pending_changes", "trendline_search_pending_changes", "trendline_notification_pending_changes",
		"trendline_tally_pending_changes", "trendline_fold_lag_seconds")
	s.must(err)
	return values[0] + values[1] + values[2] + values[3], time.Duration(values[4] * float64(time.Second))
}

// catchUp waits until fan-out, the search index and the trends have all that was
// written before the call, and returns the moment at which they had. It believes
// that nothing is pending only when the gauges have said so for quietTime.
func (s *site) catchUp() time.Time {
	s.b.Helper()
	var quietSince, foldedAt time.Time
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		now := time.Now()
		pending, foldLag := s.backlog()
		if foldedAt.IsZero() && now.Add(-foldLag).After(start) {
			foldedAt = now
		}
		switch {
		case pending > 0:
			quietSince = time.Time{}
		case quietSince.IsZero():
			quietSince = now
		case now.Sub(quietSince) >= quietTime && !foldedAt.IsZero():
			return slices.MaxFunc([]time.Time{quietSince, foldedAt}, time.Time.Compare)
		}
		if now.Sub(start) > catchUpLimit {
			s.b.Fatalf("after %v, %.0f changes are pending and the trends lag by %v", catchUpLimit, pending, foldLag)
		}
	}
}
