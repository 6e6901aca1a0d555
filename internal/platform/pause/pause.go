package pause

import (
	"context"
	"time"
)

// For waits for d, and reports whether the loop should go on: false as soon as ctx ends.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
