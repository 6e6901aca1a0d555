package fanout

import (
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	leaseLifetime = 10 * time.Second
	renewInterval = time.Second
)

// share identifies the shards of one worker, by the worker's index among all workers.
type share struct{ index, workers int }

var (
	allShards = share{0, 1}
	noShards  = share{-1, 1}
)

func (s share) has(shard int) bool { return shard%s.workers == s.index }

// keepUp does what must not wait for a long round: it renews the worker's lease, and
// brings bypassed shards back into use.
func (f *Fanout) keepUp(life context.Context, work bool) {
	for ; life.Err() == nil; pause.For(life, renewInterval) {
		if work {
			f.renew(life)
		}
		if !f.cache.Up() {
			_, _ = f.cache.Marks(life) // Run reports the failures.
		}
	}
	if work && f.cache.Up() {
		_, _ = f.cache.Lease(context.WithoutCancel(life), f.name, 0) // Otherwise it expires.
	}
}

func (f *Fanout) renew(ctx context.Context) {
	if _, err := f.log.Refresh(ctx); err != nil { // A worker that cannot follow the log lets its lease expire.
		return
	}
	own := allShards // If the leases' own node is down, the shards on other nodes are still served.
	if workers, err := f.cache.Lease(ctx, f.name, leaseLifetime); err == nil && slices.Contains(workers, f.name) {
		slices.Sort(workers)
		own = share{slices.Index(workers, f.name), len(workers)}
	}
	f.share.Store(&own)
	f.pace.SetLimit(rate.Limit(f.rate) / rate.Limit(own.workers))
}
