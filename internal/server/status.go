package server

import (
	"cmp"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// status gives the dashboard the main metrics as JSON.
func (s *Server) status(registry prometheus.Gatherer) func() (any, error) {
	type object = map[string]any
	started, recorded := s.opts.Now(), s.startRecorder()
	return func() (any, error) {
		families, err := registry.Gather()
		m := map[string]float64{}
		for _, family := range families {
			for _, one := range family.Metric {
				m[strings.TrimPrefix(family.GetName(), metricPrefix)] +=
					one.GetGauge().GetValue() + one.GetCounter().GetValue() + float64(one.GetHistogram().GetSampleCount())
			}
		}
		return object{
			"kafka":   kafkaStatus(m),
			"version": s.opts.Version, "role": s.settings.Role, "store": strings.ToLower(s.Store),
			"uptime_seconds": s.opts.Now().Sub(started).Seconds(),
			"redis":          s.redisStatus(m),
			"process":        object{"memory_bytes": cmp.Or(m["process_resident_memory_bytes"], m["go_memstats_sys_bytes"]), "goroutines": m["go_goroutines"]},
			"database": object{
				"up": m["database_up"] == 1, "writable": m["database_writable"] == 1, "max_connections": m["database_pool_max_connections"],
				"open_connections": m["database_pool_open_connections"], "in_use_connections": m["database_pool_in_use_connections"],
			},
			"counters": object{
				"requests": m["http_request_duration_seconds"], "events": m["events_total"], "tweets": m["tweets_total"],
				"deliveries": m["deliveries_total"], "cache_hits": m["timeline_cache_hits_total"], "cache_misses": m["timeline_cache_misses_total"],
			},
			"storage":      storageStatus(m),
			"lag_seconds":  object{"fold": m["fold_lag_seconds"], "fanout": m["fanout_lag_seconds"], "archive": m["archive_lag_seconds"]},
			"replicas":     object{"configured": m["replicas"], "usable": m["replicas_usable"]},
			"recent":       recorded.recent(),
			"open_streams": m["open_streams"], "rebuilding": m["rebuilding"] == 1,
		}, err
	}
}
