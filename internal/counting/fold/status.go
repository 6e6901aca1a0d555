package fold

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// Status is the state of some buckets of one series.
type Status struct {
	// Heads has the buckets that exist and can be read.
	Heads map[bucket.ID]bucket.Head
	// Rebuilding says that some of the buckets lack counts for now, or may.
	Rebuilding bool
	// Stalled says that Redis answers, but has been refusing this instance's counts.
	Stalled bool
}

// Status reads the heads of some buckets of a series for a query, and asks for the repair of any that
// have lost counts. removed is the marks of the category's latest removal, as far as the caller knows.
// A bucket that has not reached them is from before the removal, and is treated as absent.
func (f *Folder) Status(ctx context.Context, series string, removed record.Positions, ids []bucket.ID) (*Status, error) {
	select { // A start takes a moment, which is no reason to say "rebuilding".
	case <-f.started:
	case <-time.After(time.Second):
	}
	s := &Status{Heads: make(map[bucket.ID]bucket.Head, len(ids)), Rebuilding: f.recovering.Load(), Stalled: f.consumers.stalled.Load()}
	announced, err := f.config.Store.RebuildAnnounced(ctx)
	if err != nil {
		return nil, err
	}
	f.watermarks.load(ctx, series, f.config.Now(), false)
	lost, err := f.inspect(ctx, ids, s.Heads)
	if len(lost) > 0 { // The category may only have been removed.
		f.watermarks.load(ctx, series, f.config.Now(), true)
		clear(s.Heads)
		lost, err = f.inspect(ctx, ids, s.Heads)
	}
	if len(lost) > 0 {
		f.ReportLost(lost...)
	}
	maps.DeleteFunc(s.Heads, func(_ bucket.ID, head bucket.Head) bool { return !head.Marks.Covers(removed) })
	s.Rebuilding = s.Rebuilding || announced || len(lost) > 0 || f.recovering.Load()
	return s, err
}

// ReportLost asks for the repair of buckets that a reader found to have lost counts. It does not block.
func (f *Folder) ReportLost(ids ...bucket.ID) { f.repairs.request(ids...) }

// inspect compares some buckets with their watermarks, and returns the buckets that are damaged or
// behind. If readable is not nil, inspect adds to it the heads of the buckets that can be read.
func (f *Folder) inspect(ctx context.Context, ids []bucket.ID, readable map[bucket.ID]bucket.Head) (lost []bucket.ID, err error) {
	known, removed := f.watermarks.of(ids)
	heads, err := f.config.Store.Heads(ctx, ids...)
	for i, head := range heads {
		if !head.Marks.Covers(removed[i]) {
			head = bucket.Head{}
		}
		if !head.Holds(known[i]) && ids[i].Life(f.config.Now()) > 0 {
			lost = append(lost, ids[i])
		}
		if readable != nil && head.Version != "" && !head.Damaged {
			readable[ids[i]] = head
			f.watermarks.noteRead(ids[i], head.Marks)
		}
	}
	return lost, err
}

// findLost returns those of some buckets that have lost counts.
func (f *Folder) findLost(ctx context.Context, ids []bucket.ID) ([]bucket.ID, error) {
	lost, err := f.inspect(ctx, ids, nil)
	if err != nil || len(lost) == 0 {
		return nil, err
	}
	// An empty snapshot with marks is that of a category which has been removed, not lost.
	known, _ := f.watermarks.of(lost)
	var confirmed []bucket.ID
	for chunk := range slices.Chunk(lost, loadsAtOnce) {
		snapshots, err := f.config.Snapshots.Load(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for i, snapshot := range snapshots {
			if snapshot.Data != nil || len(snapshot.Marks) == 0 || !snapshot.Marks.Covers(known[i]) {
				confirmed = lost
			}
		}
		if known = known[len(chunk):]; confirmed != nil {
			break
		}
	}
	return confirmed, nil
}
