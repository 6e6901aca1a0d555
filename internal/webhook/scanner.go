package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/trending"
)

const (
	// A scanner rests for scanInterval after each pass, or for scanRest times as long as the pass took.
	// The engine caches a list for less than scanInterval, so a pass sees every flush that was noted before the rest.
	scanInterval = time.Second
	scanRest     = 4
	// listLength is how many of a series' rising items are looked at.
	listLength = 100
	// scannerLease is renewed when half of it is left. Other workers ask for it every leaseRetry.
	scannerLease = 20 * time.Second
	leaseRetry   = 5 * time.Second
	// watchDelay is long enough for every instance to have learnt of a new webhook, and to note its flushes.
	watchDelay = 5 * idleInterval
)

// scanKey is a webhook with the settings that its scanner depends on.
type scanKey struct {
	name      string
	createdAt int64
	Rising
}

func (h *hook) scanKey() scanKey { return scanKey{h.name, h.createdAt, h.rising} }

// scanner looks for bursts in those series of one category that have new counts. Every worker runs a scanner
// for the webhook and tracks the dirty series, so that any worker can take over the lease. Only the holder of
// the lease queries them.
type scanner struct {
	*Service
	key    scanKey
	window time.Duration

	// dirty has the series that have been flushed since they were last scanned.
	dirty map[string]bool
	// stamps has the time of each series' last flush, as Redis gave it at stampsReadAt.
	stamps       map[string]float64
	stampsReadAt time.Time
	// fullScans are the times at which every series that has counts in the window is looked at. They
	// make up for the flushes that nobody noted: before the start, and before all instances knew of the webhook.
	fullScans []time.Time

	held bool
	// askAt is when the lease is next taken or renewed.
	askAt time.Time
}

func newScanner(s *Service, key scanKey) *scanner {
	window, _ := wire.ParseDuration(key.Window) // It was checked when it was stored.
	now := time.Now()
	return &scanner{Service: s, key: key, window: window, dirty: map[string]bool{}, stampsReadAt: now, fullScans: []time.Time{now, now.Add(watchDelay)}}
}

func (s *scanner) run(life context.Context) {
	for rest := time.Duration(0); pause.For(life, rest); {
		began := time.Now()
		s.logFailure(life, "looking for bursts for the webhook "+s.key.name, errors.Join(s.scan(life), s.markDirty(life)))
		rest = max(scanInterval, scanRest*time.Since(began))
	}
}

// markDirty marks as dirty the series that have been flushed since the last call, and all recent series when a
// full scan is due. It reads further back than the last call, by as much as the instances' clocks may differ.
func (s *scanner) markDirty(ctx context.Context) error {
	now := time.Now()
	stamps, err := s.opts.Buckets.Flushed(ctx, s.key.Category, s.stampsReadAt.Add(-bucket.Skew*time.Minute))
	if err != nil {
		return err
	}
	for series, stamp := range stamps {
		if s.stamps[series] != stamp {
			s.dirty[series] = true
		}
	}
	if s.stamps, s.stampsReadAt = stamps, now; len(s.fullScans) == 0 || now.Before(s.fullScans[0]) {
		return nil
	}
	recent, err := s.opts.Buckets.RecentSeries(ctx, s.key.Category, bucket.MinuteOf(s.opts.Now().Add(-s.window)))
	if err != nil {
		return err
	}
	for _, series := range recent {
		s.dirty[series] = true
	}
	s.fullScans = s.fullScans[1:]
	return nil
}

// scan announces the bursts in the dirty series. A series stays dirty while its list is stale or being
// rebuilt.
func (s *scanner) scan(ctx context.Context) error {
	for series := range s.dirty {
		if held, err := s.holdLease(ctx); !held {
			return err
		}
		_, scope := record.SplitSeries(series)
		list, err := s.opts.Engine.Top(ctx, trending.Query{Category: s.key.Category, Scope: scope, Window: s.window, By: trending.ByRising, K: listLength})
		switch {
		case errors.Is(err, trending.ErrInvalid): // The scope is no longer declared.
		case err != nil:
			return err
		case list.Stale || list.Rebuilding:
			continue
		default:
			if err := s.announce(ctx, series, list); err != nil {
				return err
			}
		}
		delete(s.dirty, series)
	}
	return nil
}

// holdLease takes or renews the scanner's lease when that is due, and reports whether this worker has it. The
// lease only saves duplicate work: announce is correct without it.
func (s *scanner) holdLease(ctx context.Context) (bool, error) {
	now := s.opts.Now()
	if now.Before(s.askAt) {
		return s.held, nil
	}
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	n, err := sqldb.Affected(ctx, s.queue.db.Write, `UPDATE tl_webhooks SET scanner = $2, scanner_until = $3
		WHERE name = $1 AND (scanner = $2 OR scanner_until <= $4)`, s.key.name, s.instance, now.Add(scannerLease).UnixMilli(), now.UnixMilli())
	if err != nil {
		return false, err
	}
	if s.held, s.askAt = n > 0, now.Add(leaseRetry); s.held {
		s.askAt = now.Add(scannerLease / 2)
	}
	return s.held, nil
}
