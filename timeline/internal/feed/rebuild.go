package feed

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/platform/tracing"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/span"
)

const (
	// rebuildsAtOnce keeps a cold cache from taking every connection. A reader who has
	// waited for slotWait gets just one page from SQL, which costs less.
	rebuildsAtOnce = 4
	slotWait       = 100 * time.Millisecond
	// laggingRebuilds is how many timelines a second are rebuilt only because fan-out is
	// far behind. It will catch up, but it may not be running at all.
	laggingRebuilds = 10

	rebuildTimeout = 30 * time.Second
	storeAttempts  = 3
)

// rebuild makes a reader's timeline from SQL and caches it. Concurrent calls for one reader share the work.
// It returns nil if too many timelines are being rebuilt. The timeline may be older than the call, so the
// caller must check it against the log like any other.
func (f *Feeds) rebuild(ctx context.Context, user string) (*homecache.Timeline, error) {
	ctx, wait := tracing.Start(ctx, tracing.Queue, "wait for rebuild")
	defer wait.End(nil)
	built, err, _ := f.builds.Do(user, func() (any, error) {
		select {
		case f.buildSlots <- struct{}{}:
			defer func() { <-f.buildSlots }()
		case <-time.After(slotWait):
			return nil, nil
		}
		// Others may be waiting, so the first caller's leaving must not end it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rebuildTimeout)
		defer cancel()
		return f.build(ctx, user)
	})
	timeline, _ := built.(*homecache.Timeline)
	return timeline, err
}

func (f *Feeds) build(ctx context.Context, user string) (*homecache.Timeline, error) {
	at := f.Log.Head()
	db := f.DB.AsOf(at)
	r, err := LoadReader(ctx, db, user)
	if err != nil {
		return nil, err
	}
	newest, err := db.Newest(ctx, r.pushed, r.HomeFilter, span.Top, 0, f.Length)
	if err != nil {
		return nil, err
	}
	f.Rebuilds.Add(1)
	t := &homecache.Timeline{Span: newest, View: r.View, Epoch: at.Epoch, Built: at.Seq}
	// Asking after a user who is unknown, or erased, must leave nothing in Redis.
	if len(r.Included) > 1 || len(r.Pulled) > 0 || len(r.Tags) > 0 || len(newest.IDs) > 0 {
		f.storeTimeline(ctx, user, *t)
	} else {
		f.Cache.Drop(ctx, user)
	}
	return t, nil
}

// storeTimeline stores a timeline in Redis. If fan-out has moved past it in the meantime, it adds the changes
// since and tries again. Giving up costs only speed.
func (f *Feeds) storeTimeline(ctx context.Context, user string, t homecache.Timeline) {
	// The log must know of every commit that the timeline reflects, to notice if a failover loses one.
	if _, err := f.Log.Refresh(ctx); err != nil {
		return
	}
	for range storeAttempts {
		if overtaken := f.Cache.Store(ctx, user, &t); !overtaken {
			return
		}
		head, err := f.Log.Refresh(ctx)
		changes := f.pendingFor(user, &t)
		if err != nil || changes.state != usable {
			return
		}
		t.Span, t.Built = span.Merge(span.Top, f.Length, t.Span, changes.posted).Without(changes.removed), head.Seq
	}
}
