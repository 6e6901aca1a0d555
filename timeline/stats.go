package timeline

import (
	"sync/atomic"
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
}

type counters struct{ published, deliveries, hits, misses atomic.Int64 }

// Stats returns the current figures, without I/O.
func (s *Service) Stats() Stats {
	stats := Stats{
		Published:   s.counts.published.Load(),
		Deliveries:  s.counts.deliveries.Load(),
		CacheHits:   s.counts.hits.Load(),
		CacheMisses: s.counts.misses.Load(),
		RedisUp:     s.cache.up(),
	}
	if pending, since := s.mirror.backlog(s.fanout.mark.Load()); pending > 0 {
		stats.PendingChanges, stats.FanoutLag = pending, max(s.opts.Now().Sub(since), 0)
	}
	return stats
}
