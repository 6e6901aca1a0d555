package servertest

import (
	"context"
	"log/slog"
	"testing"

	"github.com/trendline/trendline/internal/platform/config"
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
	opts.NoRivals = true
	s, err := server.Start(t.Context(), settings, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close(context.Background()) }) // The test may have left a dependency down.
	return s
}
