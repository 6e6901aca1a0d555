package server

import (
	"testing"
	"time"
)

func TestTheRecorderKeepsTheRatesOfItsLastSteps(t *testing.T) {
	at := time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)
	r := recorder{totals: sample{Events: 100}, at: at}
	burst := sample{Events: 500, Tweets: 8, Deliveries: 40, Fold: 0.5, Fanout: 3}
	idle := func() {
		at = at.Add(recentStep)
		r.record(sample{Events: 500, Tweets: 8, Deliveries: 40}, at)
	}
	at = at.Add(4 * time.Second)
	r.record(burst, at)
	for range recentSteps - 1 {
		idle()
	}
	want := sample{Events: 100, Tweets: 2, Deliveries: 10, Fold: 0.5, Fanout: 3}
	if got := r.recent(); len(got) != recentSteps || got[0] != want || got[1] != (sample{}) {
		t.Errorf("the samples are %v, want %v and then zeros", got, want)
	}
	idle()
	if got := r.recent(); len(got) != recentSteps || got[0] != (sample{}) {
		t.Errorf("the samples are %v, want the burst gone", got)
	}
}
