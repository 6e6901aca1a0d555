package timeline

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// Home returns a page of a user's own tweets and those of everyone followed. It
// reflects every write that was acknowledged before the call, on any instance,
// whatever state Redis is in and however far fan-out has got.
func (s *Service) Home(ctx context.Context, userID string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err = cmp.Or(checkUser(userID), err); err != nil {
		return Page{}, err
	}
	h := &homeWalk{Service: s, walk: w, user: userID}
	page, err := s.fill(ctx, w,
		func(n int) (span, error) { return h.next(ctx, n) },
		func(it item) bool { return h.view.shows(it) })
	if err != nil {
		return Page{}, err
	}
	if h.missed {
		s.counts.misses.Add(1)
	} else {
		s.counts.hits.Add(1)
	}
	page.PollID = w.began.String()
	return page, nil
}

// homeWalk finds the candidates for one page of a home timeline.
type homeWalk struct {
	*Service
	*walk
	user   string
	view   *reader
	latest changelog.Head
	// deep is set once the walk has passed what the caches hold.
	deep, missed bool
}

// look brings the walk's view of the log and of the reader up to date.
func (h *homeWalk) look(ctx context.Context) (err error) {
	if h.latest, err = h.refresh(ctx, h.feed); err != nil {
		return err
	}
	h.began = cmp.Or(h.began, momentOf(h.head))
	h.view, err = h.reader(ctx, h.user)
	return err
}

func (h *homeWalk) next(ctx context.Context, n int) (span, error) {
	if !h.deep {
		found, ok, err := h.fromCaches(ctx, n)
		if err != nil || (ok && found.floor+1 < h.before) {
			return found, err
		}
	}
	h.deep, h.missed = true, true
	return h.read.pull(ctx, h.view.authors, h.before, h.after, n)
}

// fromCaches merges the cached timeline, what fan-out has yet to add to it, and
// the pulled authors. ok is false if they cannot say.
func (h *homeWalk) fromCaches(ctx context.Context, n int) (found span, ok bool, err error) {
	if h.since.epoch != 0 { // A recent poll needs only the tail of the log.
		if err := h.look(ctx); err != nil {
			return span{}, false, err
		}
		if posted, ok := h.mirror.spanAfter(h.since.epoch, h.since.seq, h.view.authors); ok {
			return merge(h.before, n, posted), true, nil
		}
	}
	pushed, err := h.fromMemory(ctx, n)
	if pushed == nil && err == nil {
		pushed, err = h.fromRedis(ctx, n)
	}
	if pushed == nil {
		return span{}, false, err
	}
	pulled, err := h.recent(ctx, h.view.pulled)
	return merge(h.before, n, append(pushed, pulled...)...), true, err
}

// withPending returns a cached timeline and what it lacks, or nil if it is void.
func (h *homeWalk) withPending(cached cachedTimeline) []span {
	if pending, ok := h.mirror.spanAfter(cached.epoch, cached.through(), h.view.pushed); ok {
		return []span{cached.span, pending}
	}
	return nil
}

func (h *homeWalk) fromRedis(ctx context.Context, n int) ([]span, error) {
	// Redis is read first, so that the view is no older than anything in it.
	cached, reachable := h.cache.page(ctx, h.user, h.before, n)
	if err := h.look(ctx); err != nil {
		return nil, err
	}
	if cached.epoch == h.latest.Epoch && cached.through() > h.latest.Seq { // Redis remembers what SQL has lost.
		return nil, h.writer.renew(ctx, cached.epoch)
	}
	if spans := h.withPending(cached); spans != nil && cached.built >= h.view.since {
		h.remember(cached)
		return spans, nil
	}
	if !reachable || h.before != top {
		return nil, nil
	}
	h.missed = true
	cached, err := h.rebuild(ctx, h.view, h.latest)
	if err != nil {
		return nil, err
	}
	return h.withPending(cached), nil
}
