package bucket

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// In Redis, notes are fields of the bucket's metadata, laid out so that a flush costs
// only its own notes and a reader fetches only those of the items that it lists.
//
// Merged notes are in the field "notes" while they are small, and otherwise in the parts
// "notes:0" to "notes:63", by the leading bits of their hashes. Each flush appends to the
// pending notes in "notes+1" to "notes+16", until a checkpoint or a writer merges them.
const (
	notesPartBits   = 6
	notesSlots      = 16
	smallNotesBytes = 32 << 10
)

var (
	partFields    = numberedFields("notes:", 0, 1<<notesPartBits)
	pendingFields = numberedFields("notes+", 1, notesSlots)
	// notesFields are all the fields that hold notes, in the order in which they merge.
	notesFields = slices.Concat([]string{"notes"}, partFields, pendingFields)
)

func numberedFields(prefix string, first, count int) []string {
	fields := make([]string, count)
	for i := range fields {
		fields[i] = prefix + strconv.Itoa(first+i)
	}
	return fields
}

// appendFields appends the notes as field/value pairs of a bucket's metadata.
func (ns Notes) appendFields(args []any) []any {
	args = append(args, "notes_version", rand.Text())
	if len(ns.data) <= smallNotesBytes {
		return append(args, "notes", ns.data)
	}
	end := len(ns.data)
	for part, field := range slices.Backward(partFields) {
		if first, _ := ns.search(uint64(part) << (64 - notesPartBits)); first < len(ns.offsets) {
			start := int(ns.offsets[first])
			args, end = append(args, field, ns.data[start:end]), start
		}
	}
	return append(args, "notes_parts", len(partFields))
}

// mergeNotes merges the values of some fields of notesFields, the last of which must be all the pending
// fields. If wanted is not nil, items whose hashes are not in it may be left out.
func mergeNotes(values []string, wanted map[uint64]bool, limits limits) (notes Notes, hadPending bool) {
	merged, pending := values[:len(values)-notesSlots], values[len(values)-notesSlots:]
	size := 0
	for _, value := range merged {
		size += len(value)
	}
	if pending[0] == "" && (merged[0] == "" || size == len(merged[0])) { // They are in order already.
		data := make([]byte, 0, size)
		for _, value := range merged {
			data = append(data, value...)
		}
		return parseNotes(data), false
	}
	var m notesMerger
	for i, value := range values {
		m.add([]byte(value), i >= len(merged), wanted)
	}
	return m.finish(limits), true
}

// compactNotes merges a bucket's pending notes in Redis, unless more arrive meanwhile.
func (s *Store) compactNotes(ctx context.Context, id ID) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := s.rdb.HMGet(ctx, s.metaKey(id), append([]string{"notes_version"}, notesFields...)...).Result()
	if err != nil {
		return err
	}
	values := texts(reply)
	b := &Bucket{Head: Head{NotesVersion: values[0]}}
	b.Notes, b.notesPending = mergeNotes(values[1:], nil, s.limits(id))
	return s.PutNotes(ctx, []ID{id}, []*Bucket{b})
}

// PutNotes stores the notes that Load merged for some buckets, so that the next reader
// need not merge them again. It leaves alone a bucket that has had more notes since.
func (s *Store) PutNotes(ctx context.Context, ids []ID, loaded []*Bucket) error {
	_, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		for i, b := range loaded {
			if b.notesPending {
				putNotesScript.EvalSha(ctx, pipe, []string{s.metaKey(ids[i])}, b.Notes.appendFields([]any{b.NotesVersion})...)
			}
		}
	})
	return err
}
