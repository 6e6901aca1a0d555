package trending

import "time"

// Stats is one engine's figures, for metrics. The counters run from its start.
type Stats struct {
	Events                 int64 // acknowledged, retractions included
	Refused                int64 // turned away by overload or an outage
	CacheHits, CacheMisses int64 // of Top
	Rebuilds               int64 // times that Redis was found to have lost counts
	// FoldLag is how long ago the engine had last read all of its log, on the way to counting it into
	// Redis.
	FoldLag time.Duration
	// BoundWidth is the widest MaxCount - ApproxCount in the latest answer.
	BoundWidth int64
	Rebuilding bool
	// Unscoped is how many events missed a scope, because their category had reached Options.MaxScopes.
	Unscoped int64
	// Unions is how many lists a script made in Redis, and Merges is how many the engine added up from
	// whole buckets.
	Unions, Merges int64
}

// Stats returns the figures as they stand.
func (e *Engine) Stats() Stats {
	events, refused, unscoped := e.pipeline.Totals()
	return Stats{
		Events: events, Refused: refused, CacheHits: e.hits.Load(), CacheMisses: e.misses.Load(),
		Rebuilds: e.pipeline.Folder.Rebuilds(), FoldLag: e.pipeline.Folder.Lag(), BoundWidth: e.boundWidth.Load(), Rebuilding: e.pipeline.Folder.Rebuilding(),
		Unions: e.unions.Load(), Merges: e.merges.Load(), Unscoped: unscoped,
	}
}
