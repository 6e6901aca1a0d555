package fold

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// Status is the state of some buckets of one category.
type Status struct {
	Heads map[bucket.ID]bucket.Head // without the buckets that do not exist
	// Lost has the buckets that lack counts for now; with Rebuilding, any may.
	Lost       map[bucket.ID]bool
	Rebuilding bool
	// Stalled says that Redis answers, but has been refusing this instance's counts.
	Stalled bool
}

// Status reads the heads of some buckets for a query, and requests a consistency check
// if any of the buckets has lost counts.
func (f *Folder) Status(ctx context.Context, ids []bucket.ID) (*Status, error) {
	select { // A start takes a moment, which is no reason to say "rebuilding".
	case <-f.started:
	case <-time.After(time.Second):
	}
	s := &Status{Heads: map[bucket.ID]bucket.Head{}, Lost: map[bucket.ID]bool{}, Rebuilding: f.rebuilding.Load(), Stalled: f.stalled.Load()}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	announced, err := f.Redis.Exists(ctx, f.rebuildingKey()).Result()
	if err != nil {
		return nil, err
	}
	known := f.watermarks.of(ids)
	heads, err := f.Store.Heads(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i, head := range heads {
		if head.Version != "" || head.Damaged {
			s.Heads[ids[i]] = head
			f.watermarks.advance(ids[i], head.Marks)
		}
		if !head.Holds(known[i]) {
			s.Lost[ids[i]] = true
			f.RequestCheck()
		}
	}
	s.Rebuilding = s.Rebuilding || announced > 0 || f.rebuilding.Load()
	return s, nil
}
