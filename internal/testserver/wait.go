package testserver

import (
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
