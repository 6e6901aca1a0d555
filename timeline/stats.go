package timeline

import (
	"database/sql"
	"time"
)

// Stats describes one instance. The counts run from Open.
type Stats struct {
	// FanoutLag is the age of the oldest change that is not yet in Redis.
	// Readers do not wait for it.
	FanoutLag time.Duration
	// PendingChanges is the number of such changes.
	PendingChanges int64
	// Published counts new tweets and retweets, without imports.
	Published int64
	// Deliveries counts ids added to cached timelines.
	Deliveries int64
	// CacheHits counts home pages that needed no timeline query in SQL, and
	// CacheMisses those that did.
	CacheHits, CacheMisses int64
	// RedisUp is false while any part of Redis is being bypassed.
	RedisUp bool
	// Rebuilds counts the cached timelines that were built from SQL.
	Rebuilds int64
	// PendingSearchChanges is how many changes the search index has yet to take in.
	// Searches find those tweets all the same.
	PendingSearchChanges int64
	// PendingNotificationChanges is how many changes the notifications have yet to take in.
	PendingNotificationChanges int64
	// PendingTallyChanges is how many changes Options.Tally has yet to take in.
	PendingTallyChanges int64
	// Replicas is how many of Options.ReplicaURLs answer and keep up.
	Replicas int
	// ReplicaReads counts the queries that replicas answered, and ReplicaFallbacks the reads that went to the primary instead.
	ReplicaReads, ReplicaFallbacks int64
}

// Stats returns the current figures, without I/O.
func (s *Service) Stats() Stats {
	stats := Stats{
		Published:                  s.published.Load(),
		Deliveries:                 s.fanout.Deliveries(),
		CacheHits:                  s.feeds.Hits.Load(),
		CacheMisses:                s.feeds.Misses.Load(),
		RedisUp:                    s.feeds.Cache.Up(),
		Rebuilds:                   s.feeds.Rebuilds.Load(),
		PendingSearchChanges:       s.feeds.Index.Pending(),
		PendingNotificationChanges: s.notifier.Pending(),
		PendingTallyChanges:        s.tally.Pending(),
	}
	replicas := s.db.ReplicaStats()
	stats.Replicas, stats.ReplicaReads, stats.ReplicaFallbacks = replicas.Usable, replicas.Reads, replicas.Fallbacks
	if pending, since := s.fanout.Backlog(); pending > 0 {
		stats.PendingChanges, stats.FanoutLag = pending, max(s.opts.now().Sub(since), 0)
	}
	return stats
}

// Pools describes each pool of connections to PostgreSQL, by name, without I/O. It is
// empty on SQLite.
func (s *Service) Pools() map[string]sql.DBStats { return s.db.Pools() }
