package fold

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// These bound the work of one round trip. The marks of marksAtOnce buckets are compared with those
// of their snapshots, loadsAtOnce snapshots are read from SQL, and buckets with membersAtOnce
// members in all are read from Redis.
const (
	marksAtOnce   = 512
	loadsAtOnce   = 16
	membersAtOnce = 8192
)

// snapshotter copies buckets from Redis to their snapshots, and back.
type snapshotter struct {
	Config
	scopeSketches *sketch.Pool
}

// save makes sure that each bucket's snapshot has reached the given mark in a partition. It returns
// bucket.ErrMoved if the bucket in Redis has itself fallen behind that mark.
func (s *snapshotter) save(ctx context.Context, partition int, marks map[bucket.ID]int64) error {
	now := s.Now()
	living := slices.DeleteFunc(slices.SortedFunc(maps.Keys(marks), bucket.CompareIDs), func(id bucket.ID) bool { return id.Life(now) <= 0 })
	for ids := range slices.Chunk(living, marksAtOnce) {
		saved, err := s.Snapshots.Marks(ctx, ids)
		if err != nil {
			return err
		}
		var behind []bucket.ID
		for i, id := range ids {
			if saved[i][partition] < marks[id] {
				behind = append(behind, id)
			}
		}
		err = s.copyToSnapshots(ctx, behind, func(id bucket.ID) record.Positions { return record.Positions{partition: marks[id]} })
		if err != nil {
			return err
		}
	}
	return nil
}

// copyToSnapshots saves some buckets, each of which must hold the marks that are wanted of it.
func (s *snapshotter) copyToSnapshots(ctx context.Context, ids []bucket.ID, wanted func(bucket.ID) record.Positions) error {
	heads, err := s.Store.Heads(ctx, ids...)
	if err != nil {
		return err
	}
	sizes := make(map[bucket.ID]int, len(ids))
	for i, id := range ids {
		sizes[id] = heads[i].Size + membersAtOnce/128
	}
	for _, batch := range bucket.Batches(ids, func(id bucket.ID) int { return sizes[id] }, membersAtOnce) {
		buckets, err := s.Store.Load(ctx, batch...)
		if err != nil {
			return err
		}
		snapshots := make([]bucket.Snapshot, len(batch))
		for i, b := range buckets {
			if !b.Holds(wanted(batch[i])) {
				return bucket.ErrMoved
			}
			snapshots[i] = b.Snapshot(batch[i])
		}
		_ = s.Store.PutNotes(ctx, batch, buckets) // This only spares readers some work.
		if err := s.Snapshots.Save(ctx, snapshots, s.Now()); err != nil {
			return err
		}
	}
	return nil
}

// restore replaces each of some buckets with its snapshot, if the bucket is damaged or behind the
// snapshot. It returns the heads that the buckets then have, and how many it replaced. Restoring is
// always safe: what a bucket had beyond its snapshot is still in the log, and a consumer notices that
// the mark has moved.
func (s *snapshotter) restore(ctx context.Context, ids []bucket.ID) (heads []bucket.Head, replaced int, err error) {
	return s.replaceUnless(ctx, ids, (*bucket.Head).Holds)
}

// reset replaces each of some buckets with its snapshot, if the bucket is damaged or their marks differ
// at all.
func (s *snapshotter) reset(ctx context.Context, ids []bucket.ID) error {
	_, _, err := s.replaceUnless(ctx, ids, func(head *bucket.Head, saved record.Positions) bool {
		return head.Holds(saved) && saved.Covers(head.Marks)
	})
	return err
}

func (s *snapshotter) replaceUnless(ctx context.Context, all []bucket.ID, sound func(*bucket.Head, record.Positions) bool) ([]bucket.Head, int, error) {
	result, replaced := make([]bucket.Head, 0, len(all)), 0
	for ids := range slices.Chunk(all, marksAtOnce) {
		var heads []bucket.Head
		err := bucket.ErrMoved
		for attempt := 0; attempt < 8 && errors.Is(err, bucket.ErrMoved); attempt++ {
			var unsound []int
			if heads, unsound, err = s.compare(ctx, ids, sound); err == nil {
				err = s.replace(ctx, ids, heads, unsound)
			}
			replaced += len(unsound)
		}
		if err != nil {
			return nil, 0, err
		}
		result = append(result, heads...)
	}
	return result, replaced, nil
}

// compare returns the heads of some buckets, and the indexes of those for which sound reports false. An
// hour bucket that Redis does not have yet is about to be made, so compare also adds its series to the
// store's index.
func (s *snapshotter) compare(ctx context.Context, ids []bucket.ID, sound func(*bucket.Head, record.Positions) bool) (heads []bucket.Head, unsound []int, err error) {
	saved, err := s.Snapshots.Marks(ctx, ids)
	if err == nil {
		heads, err = s.Store.Heads(ctx, ids...)
	}
	var absent []bucket.ID
	for i := range heads {
		if !sound(&heads[i], saved[i]) {
			unsound = append(unsound, i)
		}
		if ids[i].Span == bucket.Hour && heads[i].Version == "" {
			absent = append(absent, ids[i])
		}
	}
	if len(absent) > 0 {
		err = s.Store.Index(ctx, absent)
	}
	return heads, unsound, err
}

// replace puts the snapshots of the buckets at some indexes into Redis, and updates their
// heads. It returns bucket.ErrMoved, once it has done the others, if one had changed.
func (s *snapshotter) replace(ctx context.Context, ids []bucket.ID, heads []bucket.Head, indexes []int) (moved error) {
	for chunk := range slices.Chunk(indexes, loadsAtOnce) {
		wanted := make([]bucket.ID, len(chunk))
		for j, i := range chunk {
			wanted[j] = ids[i]
		}
		snapshots, err := s.Snapshots.Load(ctx, wanted)
		if err != nil {
			return err
		}
		for j, i := range chunk {
			b, err := s.unpack(ctx, ids[i], snapshots[j])
			if err == nil {
				err, heads[i] = s.Store.Put(ctx, ids[i], heads[i].Version, b), b.Head
			}
			if errors.Is(err, bucket.ErrMoved) {
				moved = err
			} else if err != nil {
				return err
			}
		}
	}
	return moved
}

// unpack returns the bucket that a snapshot holds. If the snapshot cannot be decoded, it
// counts the bucket again from the archive and the log.
func (s *snapshotter) unpack(ctx context.Context, id bucket.ID, snapshot bucket.Snapshot) (*bucket.Bucket, error) {
	b, err := snapshot.Bucket()
	if err == nil {
		return b, nil
	}
	s.Logger.Error("a bucket's snapshot is unreadable; counting it again", "series", id.Series, "start", bucket.Time(id.Start), "error", err)
	if b, err = s.recount(ctx, id); err != nil {
		// Not %w: a consumer must not take this for a corrupt record of its own.
		return nil, fmt.Errorf("recount a bucket: %s", err.Error())
	}
	return b, s.Snapshots.Save(ctx, []bucket.Snapshot{b.Snapshot(id)}, s.Now())
}
