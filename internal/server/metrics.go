package server

import (
	"context"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

const (
	metricPrefix  = "trendline_"
	scrapeTimeout = time.Second
)

func (s *Server) metrics() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), partsCollector{s},
		poolCollector{s}, webhookCollector{s})
	return registry
}

// partsCollector asks each part of the server for its figures at every scrape. Its Describe sends nothing,
// which makes it an unchecked collector, because the metrics of a part that is down are left out.
type partsCollector struct{ *Server }

func (partsCollector) Describe(chan<- *prometheus.Desc) {}

func (p partsCollector) Collect(out chan<- prometheus.Metric) {
	put := func(name string, value float64, help string) {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+name, help, nil, nil), kind, value)
	}
	e := p.Engine.Stats()
	put("events_total", float64(e.Events), "Events acknowledged.")
	put("events_refused_total", float64(e.Refused), "Events refused for overload or an outage.")
	put("events_unscoped_total", float64(e.Unscoped), "Events that missed a scope because their category had reached the limit on scopes.")
	put("fold_lag_seconds", e.FoldLag.Seconds(), "How long the oldest acknowledged event has waited to reach Redis.")
	put("topk_cache_hits_total", float64(e.CacheHits), "Top-K reads answered from this instance's cache.")
	put("topk_cache_misses_total", float64(e.CacheMisses), "Top-K reads that went to Redis.")
	put("topk_unions_total", float64(e.Unions), "Top-K lists that a script made in Redis.")
	put("topk_merges_total", float64(e.Merges), "Top-K lists that this instance added up from whole buckets.")
	put("error_bound_width", float64(e.BoundWidth), "The widest max_count less approx_count in a recent list.")
	put("rebuilds_total", float64(e.Rebuilds), "Times that Redis was found to have lost counts.")
	put("rebuilding", flag(e.Rebuilding), "1 while lost counts are being restored.")

	t := p.Timelines.Stats()
	put("tweets_total", float64(t.Published), "Tweets published.")
	put("deliveries_total", float64(t.Deliveries), "Tweets pushed to a follower.")
	put("fanout_lag_seconds", t.FanoutLag.Seconds(), "The age of the oldest change that is not yet in the cached timelines.")
	put("fanout_pending_changes", float64(t.PendingChanges), "Changes that are not yet in the cached timelines.")
	put("timeline_cache_hits_total", float64(t.CacheHits), "Home pages that needed no timeline query in SQL.")
	put("timeline_cache_misses_total", float64(t.CacheMisses), "Home pages that needed a timeline query in SQL.")
	put("timeline_rebuilds_total", float64(t.Rebuilds), "Cached timelines that were built from SQL.")
	put("search_pending_changes", float64(t.PendingSearchChanges), "Changes that the search index has yet to take in.")
	put("notification_pending_changes", float64(t.PendingNotificationChanges), "Changes that the notifications have yet to take in.")
	put("tally_pending_changes", float64(t.PendingTallyChanges), "Changes whose links, phrases and likes have yet to be counted.")
	put("replicas", float64(len(p.settings.DatabaseReplicaURLs)), "Read replicas in the settings.")
	put("replicas_usable", float64(t.Replicas), "Read replicas that answer and keep up.")
	put("replica_reads_total", float64(t.ReplicaReads), "Queries that a replica answered.")
	put("replica_fallbacks_total", float64(t.ReplicaFallbacks), "Reads that went to the primary because no replica could answer.")

	p.storageMetrics(put)

	if p.kafka != nil {
		k := p.kafka.Stats()
		put("kafka_produced_total", float64(k.Produced), "Records produced.")
		put("kafka_consumed_total", float64(k.Consumed), "Records consumed.")
		put("kafka_set_aside_total", float64(k.SetAside), "Bad records sent to the dead-letter topic.")
		put("kafka_lost_total", float64(k.Lost), "Records that Kafka deleted before they were consumed.")
		put("kafka_resets_total", float64(k.Resets), "Times that the topic was recreated or a partition cut short.")
		ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
		defer cancel()
		put("kafka_up", flag(p.kafka.Ping(ctx) == nil), "1 while the latest check of the topic succeeded.")
		lag, known := p.kafka.Lag(ctx)
		if known {
			put("kafka_lag_records", float64(lag), "Records not yet consumed in this instance's partitions. Absent while that is not known.")
		}
		if p.works() {
			put("kafka_consumer_up", flag(known), "1 while this instance is in the group, and its partitions' leaders answer.")
		}
	}

	if provider, ok := p.verifier.ProviderStats(); ok {
		put("jwks_up", flag(provider.Up), "1 while the last fetch of the identity provider's keys succeeded.")
		put("jwks_keys", float64(provider.Keys), "The identity provider's keys that are trusted now.")
		put("jwks_fetches_total", float64(provider.Fetches), "Requests for the identity provider's keys.")
	}

	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	used, redisErr := p.Redis.Health(ctx)
	put("redis_up", flag(redisErr == nil), "1 while every Redis master answers, and grants the rights that are needed.")
	if used > 0 {
		put("redis_used_memory_bytes", float64(used), "Memory that the Redis masters use. Absent without the right to INFO.")
	}

	ctx, cancel = context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	a, err := p.Archive.Stats(ctx)
	put("database_up", flag(err == nil), "1 while SQL answers.")
	put("database_writable", flag(err == nil && p.db.CheckWritable(ctx) == nil && p.Timelines.Ping(ctx) == nil),
		"1 while the database is neither a standby nor read-only, and has all its Citus workers.")
	if err == nil {
		put("archive_lag_seconds", a.Lag.Seconds(), "The age of the oldest record in the SQL log.")
		put("log_records", float64(a.LogRecords), "Records in the SQL log.")
		put("archive_files", float64(a.Files), "Parquet files in the archive.")
		put("archive_bytes", float64(a.Bytes), "The size of the archive's Parquet files.")
	}
}

func flag(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
