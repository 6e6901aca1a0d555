package testserver

import (
	"sync/atomic"
	"testing"
	"time"
)

// Eventually polls check until it returns nil, and fails the test with its last
// error after two minutes. It is for state in another process, which no signal
// or injected clock reaches. The deadline ends a hang; it asserts no speed.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	deadline := time.Now().Add(2 * time.Minute)
	for err := check(); err != nil; err = check() {
		if now := <-tick.C; now.After(deadline) {
			t.Fatalf("never happened: %v", err)
		}
	}
}

// Clock is a clock that moves only when told to.
type Clock struct{ nanos atomic.Int64 }

// NewClock returns a clock that stands at start.
func NewClock(start time.Time) *Clock {
	c := &Clock{}
	c.Set(start)
	return c
}

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Unix(0, c.nanos.Load()).UTC() }

// Set moves the clock to t.
func (c *Clock) Set(t time.Time) { c.nanos.Store(t.UnixNano()) }

// Advance moves the clock by d, which may be negative.
func (c *Clock) Advance(d time.Duration) { c.nanos.Add(int64(d)) }
