package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

const readyTimeout = 2 * time.Second

func (h *handlers) alive(c *call) error {
	return c.reply(http.StatusOK, map[string]string{"status": "alive"})
}

// ready answers the readiness probe. It needs SQL but not Redis: without Redis an instance still publishes,
// reads timelines and takes events, and a check of Redis would fail on every instance at once.
func (h *handlers) ready(c *call) error {
	if h.Serving.Err() != nil {
		return fault.Unavailable.New("this instance is shutting down")
	}
	ctx, cancel := context.WithTimeout(c.ctx, readyTimeout)
	defer cancel()
	if err := h.CheckWritable(ctx); errors.Is(err, sqldb.ErrReadOnly) {
		return fault.Unavailable.New("%v", sqldb.ErrReadOnly)
	} else if err != nil {
		return fault.Unavailable.Cover(err, "the database did not answer")
	}
	if err := h.Timelines.Ping(ctx); err != nil {
		return fault.Unavailable.Cover(err, "the database did not answer")
	}
	if err := h.Pipeline.Folder.Unsupported(); err != nil {
		return fault.Unavailable.New("%v", err)
	}
	if h.RedisRefusal() != nil {
		return c.reply(http.StatusOK, map[string]string{"status": "ready", "redis": "refused"})
	}
	return c.reply(http.StatusOK, map[string]string{"status": "ready"})
}

func (h *handlers) metrics() func(*call) error {
	return adaptHandler(promhttp.HandlerFor(h.Metrics, promhttp.HandlerOpts{}))
}

func (h *handlers) status(c *call) error {
	status, err := h.Status()
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, status)
}
