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

// scanner looks for bursts in the series of one category that have new counts. Every worker has
// one for the webhook, and keeps track of what is to do, so that any can take over the lease.
type scanner struct {
	*Service
	key    scanKey
	window time.Duration

	// dirty has the series to look at. stamps has the last flush of each series, as it was read at the time listed.
	dirty  map[string]bool
	stamps map[string]float64
	listed time.Time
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
	return &scanner{Service: s, key: key, window: window, dirty: map[string]bool{}, listed: now, fullScans: []time.Time{now, now.Add(watchDelay)}}
}

func (s *scanner) run(life context.Context) {
	for rest := time.Duration(0); pause.For(life, rest); {
		began := time.Now()
		s.report(life, "looking for bursts for the webhook "+s.key.name, errors.Join(s.scan(life), s.list(life)))
		rest = max(scanInterval, scanRest*time.Since(began))
	}
}

// list marks the series that have been flushed since the last call. It reads back as far as clocks may differ.
func (s *scanner) list(ctx context.Context) error {
	now := time.Now()
	stamps, err := s.opts.Buckets.Flushed(ctx, s.key.Category, s.listed.Add(-bucket.Skew*time.Minute))
	if err != nil {
		return err
	}
	for series, stamp := range stamps {
		if s.stamps[series] != stamp {
			s.dirty[series] = true
		}
	}
	if s.stamps, s.listed = stamps, now; len(s.fullScans) == 0 || now.Before(s.fullScans[0]) {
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

// scan looks at the dirty series. One stays dirty until it has had a whole and current list.
func (s *scanner) scan(ctx context.Context) error {
	for series := range s.dirty {
		if held, err := s.hold(ctx); !held {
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

// hold reports whether this worker has the lease, which only saves the others from doing the same work.
func (s *scanner) hold(ctx context.Context) (bool, error) {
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
