package servertest

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/testserver"
)

// Start starts an instance in this process, on SQLite and a Redis of its own
// unless adjust says otherwise. adjust and clock may be nil.
func Start(t testing.TB, adjust func(*config.Settings), clock *testserver.Clock) *server.Server {
	t.Helper()
	opts := server.Options{Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))}
	if clock != nil {
		opts.Now = clock.Now
	}
	return StartWith(t, adjust, opts)
}

// StartWith is Start with the test's own options.
func StartWith(t testing.TB, adjust func(*config.Settings), opts server.Options) *server.Server {
	t.Helper()
	settings := config.Defaults()
	settings.Addr, settings.DataDir = "127.0.0.1:0", t.TempDir()
	if adjust != nil {
		adjust(&settings)
	}
	if settings.RedisURL == "" {
		settings.RedisURL = testserver.StartRedis(t).URL() + "?read_timeout=1m" // A slow machine is no outage.
	}
	s, err := server.Start(t.Context(), settings, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close(context.Background()) }) // The test may have left a dependency down.
	return s
}

var build = sync.OnceValues(func() ([]byte, error) {
	// go build leaves a binary that is up to date alone, so test packages share one.
	cmd := exec.Command("go", "build", "-o", binaryPath(), "./cmd/trendline")
	cmd.Dir = testserver.Root()
	unlock, err := lock(binaryPath() + ".lock")
	if err != nil {
		return nil, err
	}
	defer unlock.Close()
	return cmd.CombinedOutput()
})

func binaryPath() string { return filepath.Join(testserver.Root(), "bin", "test", "trendline") }

func lock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return file, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}

// Binary builds the real program and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return binaryPath()
}

// Environ returns this process's environment without Trendline's settings, so
// that a developer's own servers are never touched, and with extra added.
func Environ(extra ...string) []string {
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TRENDLINE_") }), extra...)
}
