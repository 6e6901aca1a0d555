package bucket

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/counting/sketch"
)

// Describe uses describeWorkers goroutines, so that Redis answers one while another parses. One round
// trip reads bucketsPerTrip buckets, and the notes of at most bucketsAtOnce buckets are in memory
// together.
const (
	describeWorkers = 2
	bucketsPerTrip  = 4
	bucketsAtOnce   = 64
)

// Describe returns the users and the spelling of each item, from the notes of the given buckets.
func (s *Store) Describe(ctx context.Context, ids []ID, items []string) ([]Description, error) {
	hashes := make([]uint64, len(items))
	for i, item := range items {
		hashes[i] = sketch.Hash([]byte(item))
	}
	query, descriptions := newNotesQuery(hashes), make([]Description, len(items))
	for ids := range slices.Chunk(ids, bucketsAtOnce) {
		notes := make([]Notes, len(ids))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(describeWorkers)
		for from := 0; from < len(ids); from += bucketsPerTrip {
			to := min(from+bucketsPerTrip, len(ids))
			group.Go(func() error { return s.readNotes(ctx, query, ids[from:to], notes[from:to]) })
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		var merging sync.WaitGroup
		for first := range describeWorkers {
			merging.Go(func() {
				for i := first; i < len(hashes); i += describeWorkers {
					for _, bucketNotes := range notes {
						descriptions[i].Add(bucketNotes, hashes[i])
					}
				}
			})
		}
		merging.Wait()
	}
	return descriptions, nil
}

// notesQuery says where a bucket keeps its notes on some items.
type notesQuery struct {
	wanted map[uint64]bool
	// fields names the fields of merged notes that can hold the items, and then every field of pending
	// notes.
	fields []string
	// hashes has the wanted hashes, in order, for each of the fields of merged notes.
	hashes [][]uint64
}

func newNotesQuery(hashes []uint64) *notesQuery {
	sorted := slices.Sorted(slices.Values(hashes))
	q := &notesQuery{wanted: map[uint64]bool{}, fields: []string{"notes"}, hashes: [][]uint64{sorted}}
	for _, hash := range sorted {
		if field := partFields[hash>>(64-notesPartBits)]; field != q.fields[len(q.fields)-1] {
			q.fields, q.hashes = append(q.fields, field), append(q.hashes, nil)
		}
		last := len(q.hashes) - 1
		q.wanted[hash], q.hashes[last] = true, append(q.hashes[last], hash)
	}
	q.fields = append(q.fields, pendingFields...)
	return q
}

// readNotes fills notes with what each of some buckets has for a query, in one round trip.
func (s *Store) readNotes(ctx context.Context, q *notesQuery, ids []ID, notes []Notes) error {
	replies, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, id := range ids {
			pipe.HMGet(ctx, s.metaKey(id), q.fields...)
		}
	})
	if err != nil {
		return err
	}
	for i, reply := range replies {
		values := texts(reply.(*redis.SliceCmd).Val())
		for j, hashes := range q.hashes {
			values[j] = pickNotes(values[j], hashes)
		}
		notes[i], _ = mergeNotes(values, q.wanted, s.limits(ids[i]))
	}
	return nil
}

// pickNotes returns the packed notes of merged whose hash is in hashes. Both are in order of hash, so
// it stops reading at the last hash that is wanted.
func pickNotes(merged string, hashes []uint64) string {
	var picked strings.Builder
	for len(hashes) > 0 {
		size := noteSize(merged)
		if size == 0 {
			break
		}
		switch hash := binary.LittleEndian.Uint64([]byte(merged[:8])); {
		case hash < hashes[0]:
			merged = merged[size:]
		case hash == hashes[0]:
			picked.WriteString(merged[:size])
			merged, hashes = merged[size:], hashes[1:]
		default:
			hashes = hashes[1:]
		}
	}
	return picked.String()
}
