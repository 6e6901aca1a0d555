package fold

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
)

// Survey is the state of some buckets of one category.
type Survey struct {
	Heads map[bucket.ID]bucket.Head // without the buckets that do not exist
	// Lost has the buckets that lack counts for now; with Rebuilding, any may.
	Lost       map[bucket.ID]bool
	Rebuilding bool
	// Stalled says that Redis answers, but has been refusing this instance's counts.
	Stalled bool
}

// Survey describes some buckets to a reader, and starts a recovery if one is lost.
func (f *Folder) Survey(ctx context.Context, ids []bucket.ID) (*Survey, error) {
	select { // A start takes a moment, which is no reason to say "rebuilding".
	case <-f.started:
	case <-time.After(time.Second):
	}
	s := &Survey{Heads: map[bucket.ID]bucket.Head{}, Lost: map[bucket.ID]bool{}, Rebuilding: f.rebuilding.Load(), Stalled: f.stalled.Load()}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	announced, err := f.Redis.Exists(ctx, f.rebuildingKey()).Result()
	if err != nil {
		return nil, err
	}
	known := f.seen.of(ids)
	heads, err := f.Store.Heads(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i, head := range heads {
		if head.Version != "" || head.Damaged {
			s.Heads[ids[i]] = head
			f.seen.join(ids[i], head.Marks)
		}
		if !head.Holds(known[i]) {
			s.Lost[ids[i]] = true
			f.Suspect()
		}
	}
	s.Rebuilding = s.Rebuilding || announced > 0 || f.rebuilding.Load()
	return s, nil
}
