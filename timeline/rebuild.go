package timeline

import (
	"context"
	"fmt"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

const (
	rebuildTimeout = 30 * time.Second
	storeAttempts  = 3
)

// rebuild makes a reader's cached timeline from SQL, once however many ask. The
// reader must be at least as new as at.
func (s *Service) rebuild(ctx context.Context, r *reader, at changelog.Head) (cachedTimeline, error) {
	// The key holds the reader's address, so only those with the same view share.
	built, err, _ := s.builds.Do(fmt.Sprintf("%p", r), func() (any, error) {
		// Others may be waiting, so the first caller's leaving must not end it.
		ctx, cancel := context.WithTimeout(s.life, rebuildTimeout)
		defer cancel()
		newest, err := s.read.pull(ctx, r.pushed, top, 0, s.opts.Length)
		c := cachedTimeline{span: newest, epoch: at.Epoch, built: at.Seq}
		// Asking after a user who is unknown, or erased, must leave nothing in Redis.
		if err == nil && (len(r.authors) > 1 || len(r.pulled) > 0 || len(newest.ids) > 0) {
			s.keep(ctx, r, c)
		}
		return c, err
	})
	if err == nil {
		err = unavailable(ctx.Err())
	}
	return built.(cachedTimeline), err
}

// keep offers a timeline to Redis. If fan-out has moved on in the meantime, it
// adds what has been posted since and tries again. Giving up costs only speed.
func (s *Service) keep(ctx context.Context, r *reader, c cachedTimeline) {
	for range storeAttempts {
		if overtaken := s.cache.store(ctx, r.user, c); !overtaken {
			return
		}
		head, err := s.feed.refresh(ctx)
		if current, _ := s.mirror.findReader(r.user); err != nil || current != r {
			return
		}
		posted, ok := s.mirror.spanAfter(c.epoch, c.built, r.pushed)
		if !ok {
			return
		}
		c.span, c.built = merge(top, s.opts.Length, c.span, posted), head.Seq
	}
}
