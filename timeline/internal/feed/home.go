package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/cursor"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
)

// maxClutter is how many tweets that do not belong in the home a first page may meet in the cached timeline,
// before it has the timeline rebuilt without them. Such clutter builds up because fan-out does not know whom
// a reader mutes or blocks.
const maxClutter = 100

// Home returns a page of a user's own tweets and those of everyone and every hashtag followed.
func (f *Feeds) Home(ctx context.Context, user string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err = cmp.Or(check.User(user), err); err != nil {
		return Page{}, err
	}
	if page, ok := f.staleHome(ctx, user, q); ok { // Asking SQL again might take until a timeout.
		return page, nil
	}
	h := &home{Feeds: f, walk: w, ctx: ctx, user: user, first: w.Before == span.Top, collapses: q.Collapse, viewer: Viewer{ID: user, Mutes: true}}
	page, err := f.fill(ctx, w, feedSpec{source: h.nextWithTags, viewer: &h.viewer, filter: h.filterHome})
	if err != nil {
		if page, ok := f.staleHome(ctx, user, q); ok {
			return page, nil
		}
		return Page{}, err
	}
	if h.reader != nil || h.rebuilt != nil {
		f.Misses.Add(1)
	} else {
		f.Hits.Add(1)
	}
	page.PollID = w.Began.String()
	return page, nil
}

// home finds the candidates for one page of a home timeline.
type home struct {
	*Feeds
	*walk
	ctx       context.Context
	user      string
	first     bool // the page is the list's first
	collapses bool

	viewer  Viewer
	clutter int
	// tagged holds those of the latest candidates that followed hashtags gave.
	tagged span.Span
	// rebuilt is set if the page had the timeline rebuilt. reader is set once the page has gone past what the
	// caches hold.
	rebuilt *homecache.Timeline
	reader  *Reader
	deep    store.Queries // for what is past the caches
	// names holds the reader's relations by user id. It is loaded only if collapse needs it.
	names *Reader
}

// filterHome keeps the candidates that belong in the home and that its reader sees. It counts as clutter only
// those that a rebuild would remove, which are the ones that do not belong and did not come from a followed
// hashtag.
func (h *home) filterHome(items []*tweetcache.Item) ([]*tweetcache.Item, error) {
	items = slices.DeleteFunc(items, func(it *tweetcache.Item) bool {
		belongs := h.viewer.InHome(it)
		if !belongs && !h.tagged.Has(it.ID) {
			h.clutter++
		}
		return !belongs
	})
	items, err := h.Filter(h.ctx, h.viewer, items)
	if err != nil || !h.collapses {
		return items, err
	}
	return h.collapse(items)
}

func (h *home) next(n int) (span.Span, error) {
	if h.reader == nil {
		found, ok, err := h.fromCaches(n)
		if err != nil || (ok && found.Floor+1 < h.Before) {
			return found, err
		}
		h.deep = h.DB.AsOf(h.Log.Head())
		if h.reader, err = LoadReader(h.ctx, h.deep, h.user); err != nil {
			return span.Span{}, err
		}
		h.viewer.Circle = &h.reader.Circle
	}
	return h.deep.Newest(h.ctx, h.reader.Sources, h.reader.HomeFilter, h.Before, h.after, n)
}

// fromCaches merges the cached timeline, the changes that fan-out has yet to apply to it, and the tweets of
// pulled authors. ok is false if the caches cannot answer.
func (h *home) fromCaches(n int) (found span.Span, ok bool, err error) {
	timeline, changes, err := h.timeline(n)
	if timeline == nil {
		return span.Span{}, false, err
	}
	h.viewer.Circle = &timeline.Circle
	if posted, ok := h.postedSincePoll(); ok {
		return span.Merge(h.Before, n, posted), true, nil
	}
	accounts, err := h.Accounts.Get(h.ctx, timeline.Pulled)
	if err != nil {
		return span.Span{}, false, err
	}
	active := make([]string, 0, len(accounts))
	for _, a := range accounts {
		if a.Suspended == 0 {
			active = append(active, a.Key)
		}
	}
	pulled, err := h.Authors.Newest(h.ctx, active, h.viewer.Circle, h.Before, n)
	return span.Merge(h.Before, n, append(pulled, timeline.Span, changes.posted)...).Without(changes.removed), true, err
}

// timeline returns the reader's cached timeline and the changes that it lacks. The timeline is nil if the
// page must come from SQL.
func (h *home) timeline(n int) (*homecache.Timeline, pending, error) {
	if h.rebuilt == nil {
		cached := &homecache.Page{User: h.user, Before: h.Before, N: n}
		if err := h.reads.Do(h.ctx, cached); err != nil {
			return nil, pending{}, err
		}
		head := h.Log.Head()
		h.begin(head)
		h.Began = cmp.Or(h.Began, cursor.MomentOf(h.head))
		if cached.Epoch == head.Epoch && cached.Through() > head.Seq { // Redis remembers what SQL has lost.
			return nil, pending{}, h.Log.Renew(h.ctx, head.Epoch)
		}
		changes := h.pendingFor(h.user, &cached.Timeline)
		if cluttered := h.first && h.clutter > min(maxClutter, h.Length/2); changes.state == usable && !cluttered {
			return &cached.Timeline, changes, nil
		}
		if !cached.Reachable || !h.first || (changes.state == lagging && !h.laggingLimit.Allow()) {
			return nil, pending{}, nil
		}
		var err error
		if h.rebuilt, err = h.rebuild(h.ctx, h.user); h.rebuilt == nil {
			return nil, pending{}, err
		}
	}
	if changes := h.pendingFor(h.user, h.rebuilt); changes.state == usable {
		return h.rebuilt, changes, nil
	}
	return nil, pending{}, nil
}

// postedSincePoll answers a recent poll, which needs only the tail of the log.
func (h *home) postedSincePoll() (posted span.Span, ok bool) {
	if h.Since.Epoch == 0 {
		return span.Span{}, false
	}
	var ids []int64
	ok = h.Log.Since(h.Since.Epoch, h.Since.Seq, func(tail *changelog.Tail) {
		for c := range tail.By(h.viewer.Circle.Followed, h.Since.Seq) {
			if c.Kind == changelog.Posted && c.Tweet < h.Before && h.viewer.Circle.Receives(c.Hash, c.Ties) {
				ids = append(ids, c.Tweet)
			}
		}
	})
	return span.Of(ids, 0), ok
}
