package fold

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	// backlogLimit is how far appends may run ahead of a working fold: under a second of its work.
	backlogLimit = 16 << 20
	// outageLimit is how much may pile up in the log while Redis is away.
	outageLimit = 1 << 30
	// patience is how long a writer waits for room before it is refused.
	patience = time.Second
)

// gate holds writers back when they outrun the fold.
type gate struct {
	failing atomic.Bool
	// excused is the backlog left from an outage, which is not the writers' doing.
	excused atomic.Int64
}

func (g *gate) report(working bool, backlog int64) {
	if g.failing.Swap(!working) || !working {
		g.excused.Store(backlog)
	} else {
		g.excused.Store(min(g.excused.Load(), backlog))
	}
}

func (g *gate) admits(backlog int64) bool {
	return backlog < outageLimit && (g.failing.Load() || backlog < g.excused.Load()+backlogLimit)
}

// WaitForRoom returns once the fold can take more, or else fault.Unavailable.
func (f *Folder) WaitForRoom(ctx context.Context) error {
	for waited := time.Duration(0); !f.gate.admits(f.Log.Backlog()); waited += patience / 50 {
		if waited >= patience || !pause.For(ctx, patience/50) {
			return fault.Unavailable.New("events are arriving faster than they can be counted")
		}
	}
	return nil
}
