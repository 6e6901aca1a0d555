package server

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
)

// webhookCollector reports on each webhook. The figures come from SQL, so every instance gives the same.
type webhookCollector struct{ *Server }

func (webhookCollector) Describe(chan<- *prometheus.Desc) {}

func (c webhookCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	hooks, err := c.Webhooks.List(ctx)
	if err != nil { // database_up tells of that.
		return
	}
	for _, w := range hooks {
		put := func(name string, kind prometheus.ValueType, value float64, help string) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+"webhook_"+name, help, []string{"webhook"}, nil), kind, value, w.Name)
		}
		var lag float64
		if w.Backlog > 0 {
			lag = max(c.opts.Now().Sub(w.OldestAt).Seconds(), 0)
		}
		put("backlog", prometheus.GaugeValue, float64(w.Backlog), "Messages that wait to be delivered.")
		put("lag_seconds", prometheus.GaugeValue, lag, "The age of the oldest message that waits to be delivered.")
		put("paused", prometheus.GaugeValue, flag(w.Paused), "1 while nothing is sent.")
		put("delivered_total", prometheus.CounterValue, float64(w.Delivered), "Messages that the receiver took.")
		put("dropped_total", prometheus.CounterValue, float64(w.Dropped), "Messages that were given up, for their age or for a full backlog.")
	}
}
