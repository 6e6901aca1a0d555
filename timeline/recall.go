package timeline

import (
	"context"
	"time"
)

const (
	// recallLifetime keeps short what the tail must add, and lets a read renew the
	// timeline's expiry in Redis now and then.
	recallLifetime = 30 * time.Second
	maxRecalled    = 64
)

// recollection is the top of a reader's cached timeline as Redis last gave it.
// The tail brings it up to date just as it does a fresh copy, so a reader who
// refreshes costs Redis nothing.
type recollection struct {
	cachedTimeline
	at time.Time
}

// remember keeps a timeline that has been checked against the walk's view.
func (h *homeWalk) remember(cached cachedTimeline) {
	if h.before == top && len(cached.ids) <= maxRecalled && !h.opts.noRecall {
		h.view.recalled.Store(&recollection{cached, h.opts.Now()})
	}
}

// fromMemory is fromRedis for a reader who has just been here. It may return nil.
func (h *homeWalk) fromMemory(ctx context.Context, n int) ([]span, error) {
	known, _ := h.mirror.findReader(h.user)
	if known == nil || h.before != top {
		return nil, nil
	}
	r := known.recalled.Load()
	if r == nil || (len(r.ids) < n && r.floor != 0) || h.opts.Now().Sub(r.at).Abs() > recallLifetime {
		return nil, nil
	}
	if err := h.look(ctx); err != nil || h.view != known {
		return nil, err
	}
	return h.withPending(r.cachedTimeline), nil
}
