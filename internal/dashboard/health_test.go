package dashboard_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

const headline = ".verdict h2"

func TestHealthIsNeverBetterThanWhatIsKnown(t *testing.T) {
	t.Parallel()
	s := startSite(t, nil)
	b := openBrowser(t, s.url+"/#/health")
	b.sees(headline, "All is well")
	b.until(`['requests', 'redis', 'memory', 'goroutines'].filter((id) => !(parseFloat($('#gauge-' + id + ' b').textContent) > 0))`, []string{})

	resume := s.stall("/v1/status")
	b.until(`(probe.passDeadlines(5000), $('.banner span').textContent)`, "The server is slow to answer. Trying again.")
	b.sees(headline, "Health is unknown")
	b.says("Delayed")
	resume()
	b.sees(headline, "All is well")

	const status = `{"version": "1", "role": "all", "store": "sqlite", "uptime_seconds": 9, "redis": {"up": %t}, "process": {}, "counters": {},
		"database": {"up": true, "writable": true}, "kafka": {}, "storage": {}, "replicas": {}, "recent": [], "lag_seconds": {"fold": 0, "fanout": 42}}`
	s.answer("/v1/status", 200, fmt.Sprintf(status, true))
	b.sees(headline, "Falling behind")
	b.sees(".tile.late .value", "42 s")
	s.answer("/v1/status", 200, fmt.Sprintf(status, false))
	b.sees(headline, "Redis is down")
}

func TestHealthSaysThatPostgreSQLIsDown(t *testing.T) {
	long(t)
	database, line := testserver.ProxiedPostgres(t)
	s := startSite(t, func(s *config.Settings) { s.DatabaseURL = database })
	b := openBrowser(t, s.url+"/#/health")
	b.sees(headline, "All is well")
	line.Cut()
	b.sees(headline, "The database is down")
	line.Resume()
	b.sees(headline, "All is well")
}

func TestHealthShowsABurstFromBeforeItWasOpened(t *testing.T) {
	long(t)
	s := startSite(t, nil)
	s.count("hashtag", "Moss", 1, 0)
	type step struct{ Events float64 }
	testserver.Eventually(t, func() error {
		var status struct{ Recent []step }
		err := s.api.Get(t.Context(), "/v1/status", nil, &status)
		if i := slices.IndexFunc(status.Recent, func(s step) bool { return s.Events > 0 }); i < 0 || i == len(status.Recent)-1 {
			return errors.Join(err, fmt.Errorf("the burst is not in the past of %v", status.Recent))
		}
		return nil
	})
	b := openBrowser(t, s.url+"/#/health")
	b.sees("#gauge-events .value", "0 /s")
	b.until(`$('#gauge-events .line').getBBox().height > 0`, true)
}
