package server

import (
	"database/sql"
	"maps"

	"github.com/prometheus/client_golang/prometheus"
)

// poolCollector reports on each pool of connections to PostgreSQL.
type poolCollector struct{ *Server }

func (poolCollector) Describe(chan<- *prometheus.Desc) {}

func (p poolCollector) Collect(out chan<- prometheus.Metric) {
	if !p.db.Postgres {
		return
	}
	pools := map[string]sql.DBStats{"trends": p.db.Write.Stats()}
	maps.Copy(pools, p.Timelines.Pools())
	for pool, stats := range pools {
		put := func(name string, kind prometheus.ValueType, value float64, help string) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+"database_pool_"+name, help, []string{"pool"}, nil), kind, value, pool)
		}
		put("max_connections", prometheus.GaugeValue, float64(stats.MaxOpenConnections), "The pool's share of TRENDLINE_DATABASE_POOL.")
		put("open_connections", prometheus.GaugeValue, float64(stats.OpenConnections), "Connections that are open.")
		put("in_use_connections", prometheus.GaugeValue, float64(stats.InUse), "Connections that are in use.")
		put("waits_total", prometheus.CounterValue, float64(stats.WaitCount), "Times that work had to wait for a connection.")
		put("wait_seconds_total", prometheus.CounterValue, stats.WaitDuration.Seconds(), "The time that work has waited for a connection.")
	}
}
