package api

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// statusClientGone is the status in logs and metrics of a request whose client disconnected before the reply.
const statusClientGone = 499

func (h *handlers) registerMetrics() error {
	h.latency = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "trendline_http_request_duration_seconds",
		Help:    "Time to answer a request, by route and status.",
		Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .2, .5, 1, 2.5, 10},
	}, []string{"method", "route", "status"})
	streams := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "trendline_open_streams", Help: "Event streams open now."},
		func() float64 { return float64(h.streams.total()) })
	return errors.Join(h.Metrics.Register(h.latency), h.Metrics.Register(streams))
}

// finish is deferred for every request: it answers an error, then logs and
// measures. The query string is never logged, since it can hold a token.
func (h *handlers) finish(c *call, r route, began time.Time) {
	c.cancel()
	c.releaseBody()
	switch cause := recover(); {
	case cause == http.ErrAbortHandler: //nolint:errorlint // a panic value, never wrapped
		c.endTrace(http.StatusInternalServerError)
		panic(cause)
	case cause != nil:
		c.err = fmt.Errorf("%w: %v\n%s", &problem{Status: http.StatusInternalServerError, Code: "internal",
			Detail: "this is a bug in Trendline; the server's log has it under this request_id"}, cause, debug.Stack())
	}
	if !c.Writer.Written() {
		if c.discardBody(); c.err != nil {
			c.refuse(problemFor(c.err))
		}
	}
	status, took, level := c.Writer.Status(), time.Since(began), slog.LevelDebug
	switch {
	case status == http.StatusServiceUnavailable && c.Request.Context().Err() != nil:
		status = statusClientGone
	case status >= http.StatusInternalServerError:
		level = slog.LevelError
	case c.err != nil && status != http.StatusNotFound && status != http.StatusTooManyRequests:
		level = slog.LevelInfo
	}
	h.latency.WithLabelValues(r.method, r.path, strconv.Itoa(status)).Observe(took.Seconds())
	h.logIfSlow(c, r, status, took)
	c.endTrace(status)
	if h.Logger.Enabled(c.ctx, level) {
		attrs := append(c.logFields(r, status), "took", took, "client", c.ClientIP())
		if c.err != nil {
			attrs = append(attrs, "error", c.err.Error())
		}
		h.Logger.Log(c.ctx, level, "request", attrs...)
	}
}
