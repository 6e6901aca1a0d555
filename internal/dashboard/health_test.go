package dashboard_test

import (
	"strings"
	"testing"
)

func TestHealth(t *testing.T) {
	s := startSite(t, "")
	b := openBrowser(t, s.url+"/#/health")
	b.sees(".verdict h2", "All is well")
	b.until(`['requests', 'redis', 'memory', 'goroutines'].filter((id) => !(parseFloat($('#gauge-' + id + ' b').textContent) > 0))`, []string{})
	b.sees("#gauge-events .value", "0 /s")

	const status = `{"version": "1", "role": "all", "store": "sqlite", "uptime_seconds": 9, "redis": {"up": true}, "process": {},
		"counters": {}, "lag_seconds": {"fold": 0, "fanout": 42, "archive": 0}}`
	s.answer("/v1/status", 200, status)
	b.sees(".verdict h2", "Falling behind")
	b.sees(".tile.late .value", "42 s")
	s.answer("/v1/status", 200, strings.Replace(status, "true", "false", 1))
	b.sees(".verdict h2", "Redis is down")
}
