package faults

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// offsetClock runs with the true time, at a distance.
type offsetClock struct{ offset atomic.Int64 }

// Now has no monotonic reading, so a step also shows in the time between two calls.
func (c *offsetClock) Now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())).Round(0) }

// withClocks is two instances in this process, each with a clock of its own.
func withClocks(t *testing.T) *stage {
	s := behindProxies(t, testserver.PostgresURL(t))
	s.clocks = []*offsetClock{{}, {}}
	for _, clock := range s.clocks {
		s.instances = append(s.instances, s.site.StartWithClock(clock.Now))
	}
	return s
}

// setClocks moves each instance's clock, and sees from a reply that it has moved.
func (s *stage) setClocks(offsets ...time.Duration) {
	s.t.Helper()
	for n, offset := range offsets {
		s.clocks[n].offset.Store(int64(offset))
		s.Until(func() error {
			var top struct{ End time.Time }
			before := s.clocks[n].Now()
			reply := s.instances[n].Do(rig.Request{Method: http.MethodGet, Path: "/v1/topk?window=1m"})
			return rig.Want(reply.Decode(&top) == nil && top.End.Equal(before.Truncate(time.Minute).Add(time.Minute)), "at %v the instance says: %s", before, reply)
		})
	}
}

// skewClocks sets the instances three minutes apart.
func skewClocks(s *stage) {
	s.setClocks(0, -3*time.Minute)
	s.Advance(80)
	s.Stop()
	for _, i := range s.instances {
		s.must(s.CheckTimelines(i))
	}
	// The instance that is behind ends its windows before the other's newest events.
	s.Until(func() error { return s.CheckCounts(s.instances[0], "window=1h") })
	s.Start()
	s.setClocks(0, 0)
}

// stepClocksBack takes both clocks back, twice, over minutes that are counted already.
func stepClocksBack(s *stage) {
	for _, offset := range []time.Duration{-2 * time.Second, -4 * time.Minute} {
		s.setClocks(offset, offset)
		s.Advance(50)
	}
	s.setClocks(0, 0)
}
