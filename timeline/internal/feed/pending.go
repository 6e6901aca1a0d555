package feed

import (
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/span"
)

// maxPending bounds the changes that a page merges from the tail.
const maxPending = 2000

// state says what a cached timeline is good for.
type state int

const (
	// void says that the timeline is missing or wrong, and must be rebuilt.
	void state = iota
	// lagging says that the timeline is too far behind the log to use, until fan-out catches up.
	lagging
	usable
)

// pending is what fan-out has yet to do to a timeline.
type pending struct {
	state           state
	posted, removed span.Span
}

// pendingFor finds in the tail the changes that bear on a user's timeline.
func (f *Feeds) pendingFor(user string, t *homecache.Timeline) pending {
	if t.Epoch == 0 {
		return pending{}
	}
	var posted, removed []int64
	found, seen := usable, 0
	covered := f.Log.Since(t.Epoch, t.Through(), func(tail *changelog.Tail) {
		for c := range tail.By(t.Followed, t.Through()) {
			switch seen++; {
			case seen > maxPending:
				found = lagging
				return
			case c.Kind == changelog.Related || c.Kind == changelog.Erased:
				if c.User == user {
					found = void
					return
				}
			case c.Audience == 0: // The author is pulled.
			case c.Kind == changelog.Rewritten:
				found = void
				return
			case c.Kind == changelog.Removed:
				removed = append(removed, c.Tweet)
			case c.Kind == changelog.Posted && t.Receives(c.Hash, c.Ties):
				posted = append(posted, c.Tweet)
			}
		}
	})
	switch {
	case covered:
		return pending{found, span.Of(posted, 0), span.Of(removed, 0)}
	case t.Epoch == f.Log.Head().Epoch:
		return pending{state: lagging}
	}
	return pending{}
}
