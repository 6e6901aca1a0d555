package fold

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	// backlogLimit is how many bytes writers may append ahead of consumers that are working. The
	// consumers read that much in under a second.
	backlogLimit = 16 << 20
	// outageLimit is how much may pile up in the log while Redis is away.
	outageLimit = 1 << 30
	// When the consumers have over slowBacklog to read and last caught up over slowLag ago, events are
	// close to showing later than is promised. Writers are then slowed, but not refused.
	slowBacklog = 1 << 20
	slowLag     = 500 * time.Millisecond
	// maxWriterWait is how long a writer waits for room before it is refused.
	maxWriterWait = time.Second
)

// backpressure makes writers wait when they append to the log faster than the
// consumers read it.
type backpressure struct {
	failing atomic.Bool
	// outageBacklog is the backlog that built up while folding was failing. It does not
	// count towards backlogLimit.
	outageBacklog atomic.Int64
}

func (g *backpressure) report(working bool, backlog int64) {
	if g.failing.Swap(!working) || !working {
		g.outageBacklog.Store(backlog)
	} else {
		g.outageBacklog.Store(min(g.outageBacklog.Load(), backlog))
	}
}

func (g *backpressure) admits(backlog int64) bool {
	return backlog < outageLimit && (g.failing.Load() || backlog < g.outageBacklog.Load()+backlogLimit)
}

func (g *backpressure) slows(backlog int64) bool {
	return !g.failing.Load() && backlog > g.outageBacklog.Load()+slowBacklog
}

// WaitForRoom returns once the fold can take more, or else fault.Unavailable.
func (f *Folder) WaitForRoom(ctx context.Context) error {
	for waited := time.Duration(0); ; waited += maxWriterWait / 50 {
		backlog := f.config.Log.Backlog()
		admitted := f.backpressure.admits(backlog)
		if admitted && (waited >= maxWriterWait || !f.backpressure.slows(backlog) || f.Lag() < slowLag) {
			return nil
		}
		if waited >= maxWriterWait || !pause.For(ctx, maxWriterWait/50) {
			return fault.Unavailable.New("events are arriving faster than they can be counted")
		}
	}
}
