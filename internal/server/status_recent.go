package server

import (
	"context"
	"sync"
	"time"
)

const (
	recentStep  = 2 * time.Second
	recentSteps = 60
)

// A sample holds the figures that the dashboard charts. The counts are totals when they are
// read, and rates a second once they are recorded. The lags are in seconds.
type sample struct {
	Events     float64 `json:"events"`
	Tweets     float64 `json:"tweets"`
	Deliveries float64 `json:"deliveries"`
	Fold       float64 `json:"fold"`
	Fanout     float64 `json:"fanout"`
}

// A recorder keeps the last two minutes of samples, so that a dashboard which is opened
// after a burst still shows it.
type recorder struct {
	mu      sync.Mutex
	totals  sample
	at      time.Time
	samples []sample
}

func (r *recorder) record(totals sample, at time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seconds := at.Sub(r.at).Seconds()
	rates := totals
	rates.Events = (totals.Events - r.totals.Events) / seconds
	rates.Tweets = (totals.Tweets - r.totals.Tweets) / seconds
	rates.Deliveries = (totals.Deliveries - r.totals.Deliveries) / seconds
	r.totals, r.at = totals, at
	r.samples = append(r.samples[max(0, len(r.samples)-recentSteps+1):], rates)
}

// recent returns the samples, oldest first.
func (r *recorder) recent() []sample {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]sample{}, r.samples...)
}

// startRecorder samples this instance until it closes. A sample is read from memory, so an
// idle instance sends nothing to Redis or SQL for it.
func (s *Server) startRecorder() *recorder {
	read := func() sample {
		e, t := s.Engine.Stats(), s.Timelines.Stats()
		return sample{float64(e.Events), float64(t.Published), float64(t.Deliveries), e.FoldLag.Seconds(), t.FanoutLag.Seconds()}
	}
	r := &recorder{totals: read(), at: time.Now()}
	s.runUntilClose(func(ctx context.Context) {
		for ticks := time.Tick(recentStep); ; {
			select {
			case <-ctx.Done():
				return
			case at := <-ticks:
				r.record(read(), at)
			}
		}
	})
	return r
}
