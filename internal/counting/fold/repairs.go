package fold

import (
	"maps"
	"slices"
	"sync"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// maxRepairs bounds the buckets that wait for repair. Readers ask again for the others.
const maxRepairs = 4096

// repairRequests tells the maintenance loop of the losses that readers and consumers have found.
type repairRequests struct {
	wake chan struct{}

	mu        sync.Mutex
	requested bool
	lost      map[bucket.ID]bool
}

// request asks for a check now, and for the repair of any buckets that are known to be lost.
func (r *repairRequests) request(lost ...bucket.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.requested = true; r.lost == nil {
		r.lost = map[bucket.ID]bool{}
	}
	for _, id := range lost[:min(len(lost), maxRepairs-len(r.lost))] {
		r.lost[id] = true
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *repairRequests) take() (lost []bucket.ID, requested bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	lost, requested = slices.SortedFunc(maps.Keys(r.lost), bucket.CompareIDs), r.requested
	r.lost, r.requested = nil, false
	return lost, requested
}
