package testserver

import (
	"errors"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/platform/child"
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

// CheckOK returns nil if a GET of url is answered with the status 200.
func CheckOK(url string) error {
	reply, err := http.Get(url)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return errors.New(reply.Status)
	}
	return nil
}

// awaitStart waits until ready returns nil. If the server's process ends first, it fails the test with the server's log.
func awaitStart(t testing.TB, name string, process *child.Process, logPath string, ready func() error) {
	t.Helper()
	Eventually(t, func() error {
		select {
		case <-process.Done():
			text, _ := os.ReadFile(logPath)
			t.Fatalf("%s ended: %s", name, text)
		default:
		}
		return ready()
	})
}
