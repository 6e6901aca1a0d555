package api

import (
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/platform/tracing"
)

// When a dependency is slow, every request is slow, so the log of slow requests is rate limited.
const (
	slowLinesAtOnce    = 100
	slowLinesPerSecond = 5
)

// slowLog bounds the lines about slow requests.
type slowLog struct {
	lines *rate.Limiter
	// skipped counts the slow requests since the last line.
	skipped atomic.Int64
}

func newSlowLog() *slowLog {
	return &slowLog{lines: rate.NewLimiter(slowLinesPerSecond, slowLinesAtOnce)}
}

func (h *handlers) watchesSlow(r route) bool { return h.settings.SlowRequest > 0 && !r.longRunning }

// logIfSlow logs where a slow request's time went. The parts that it logs add up to took.
func (h *handlers) logIfSlow(c *call, r route, status int, took time.Duration) {
	if !h.watchesSlow(r) || took < h.settings.SlowRequest {
		return
	}
	if !h.slow.lines.AllowN(h.Now(), 1) {
		h.slow.skipped.Add(1)
		return
	}
	times, other := c.trace.Times(), took
	for _, part := range times {
		other -= part
	}
	fields := append(c.logFields(r, status), "took", took, "sql", times[tracing.SQL], "redis", times[tracing.Redis],
		"commit", times[tracing.Commit], "queue", times[tracing.Queue], "other", max(other, 0))
	if skipped := h.slow.skipped.Swap(0); skipped > 0 {
		fields = append(fields, "skipped", skipped)
	}
	h.Logger.Warn("slow request", fields...)
}
