package engagement

import (
	"sync"
	"sync/atomic"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// maxTracked bounds the changed tweets, and likewise the accounts, that are remembered one by one.
const maxTracked = 200_000

// changed says what must be read again.
type changed struct {
	ids map[int64]bool
	// accounts are the users and groups whose tweets may have become public, or stopped being so.
	accounts map[string]bool
	// unlisted says that there may be new tweets that ids lacks. all says that any tweet may have changed.
	unlisted, all bool
}

// tracker observes the log, and gathers what has changed since the last update.
type tracker struct {
	// changes rises with each change that bears on the graph.
	changes atomic.Int64
	// wanted asks for an update in the background.
	wanted chan struct{}

	mu sync.Mutex
	// Nothing is noted while changed.ids is nil, which is until the first update.
	changed changed
}

func newTracker() *tracker {
	return &tracker{wanted: make(chan struct{}, 1), changed: changed{all: true}}
}

func (n *tracker) wake() {
	select {
	case n.wanted <- struct{}{}:
	default:
	}
}

// take returns what has changed, with the count of changes so far, and starts afresh.
func (n *tracker) take() (changed, int64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := n.changed
	n.changed = changed{ids: map[int64]bool{}, accounts: map[string]bool{}}
	return taken, n.changes.Load()
}

// Apply notes the tweets that have changed. An import logs its likes as Liked, its
// retweets as Altered, and its tweets only as Rewritten.
func (n *tracker) Apply(entries []changelog.Entry) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed.ids == nil {
		return
	}
	for _, e := range entries {
		switch e.Kind {
		case changelog.Posted, changelog.Removed, changelog.Altered, changelog.Liked:
			if len(n.changed.ids) < maxTracked {
				n.changed.ids[e.Tweet] = true
			} else {
				n.changed.all = true
			}
		case changelog.Profiled:
			if len(n.changed.accounts) < maxTracked {
				n.changed.accounts[e.User] = true
			} else {
				n.changed.all = true
			}
		case changelog.Rewritten:
			n.changed.unlisted = true
		case changelog.Erased: // The user's acts have been undone by now, and must leave memory even if nobody reads.
			n.wake()
		default:
			continue
		}
		n.changes.Add(1)
	}
}

// Reset has everything read again, and soon, since an erasure may be among the changes that were missed.
func (n *tracker) Reset() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed.ids != nil {
		n.changed.all = true
		n.changes.Add(1)
		n.wake()
	}
}
