package bucket

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/counting/sketch"
)

// Flush is the counts that a writer adds to one bucket. They come from the records [From, To) of one
// partition of the log.
type Flush struct {
	ID
	sketch.Delta
	Partition int
	From, To  int64
	// Run is a random name for the sketch.Summary that the delta comes from. Resume says that this
	// summary has flushed before. Its floor then builds on what it has already sent, so the flush is
	// refused if the bucket has been replaced since, even by one with the same marks.
	Run    string
	Resume bool
}

// addOptions is the first argument of topk_add.
type addOptions struct {
	Capacity int    `json:"capacity"`
	TTL      int64  `json:"ttl"`
	Writer   int    `json:"writer,string"`
	From     int64  `json:"from"`
	To       int64  `json:"to"`
	Run      string `json:"run"`
	Resume   bool   `json:"resume"`
	Floor    int64  `json:"floor"`
	Debt     int64  `json:"debt"`
}

// Add applies some flushes of one category in one round trip. Repeating a call counts nothing twice.
// Add returns ErrMoved if a bucket is damaged, or if its mark is not at the flush's From; the other
// flushes may then have been applied.
func (s *Store) Add(ctx context.Context, flushes []Flush) error {
	notes := make([][]byte, len(flushes))
	for i, f := range flushes {
		heaviestFirst(f.Entries)
		notes[i] = pendingNotes(f.Entries, s.limits(f.ID))
	}
	begin := s.rdb.Pipeline
	if slices.ContainsFunc(notes, func(n []byte) bool { return len(n) > 0 }) { // No snapshot may have counts without their users.
		begin = s.rdb.TxPipeline
	}
	added, noted := make([]*redis.Cmd, len(flushes)), make([]*redis.Cmd, len(flushes))
	_, err := s.pipeline(ctx, begin, func(ctx context.Context, pipe redis.Pipeliner) {
		for i, f := range flushes {
			keys := s.keys(f.ID)
			if added[i] = addScript.EvalSha(ctx, pipe, keys, s.addArgs(f)...); len(notes[i]) > 0 {
				noted[i] = noteScript.EvalSha(ctx, pipe, keys[1:], f.Partition, f.Run, f.To, notes[i])
			}
		}
		s.noteActivity(ctx, pipe, flushes)
	})
	if err != nil {
		return err
	}
	for i, f := range flushes {
		if added[i].Val() != "ok" {
			return ErrMoved
		}
		if noted[i] != nil && noted[i].Val() == int64(1) {
			_ = s.compactNotes(ctx, f.ID) // The flush stands, and the next one asks for this again.
		}
	}
	return nil
}

// heaviestFirst sorts entries into about the order of their bucket. Redis applies them faster
// so, because each one's search of the sorted set follows much the same path as the last.
func heaviestFirst(entries []*sketch.Entry) {
	slices.SortFunc(entries, func(a, b *sketch.Entry) int { return cmp.Compare(b.Total(), a.Total()) })
}

func (s *Store) addArgs(f Flush) []any {
	options, _ := json.Marshal(addOptions{s.CapacityOf(f.ID), s.ttl(f.ID), f.Partition, f.From, f.To, f.Run, f.Resume, f.Floor, f.Debt})
	args := append(make([]any, 0, 1+2*len(f.Entries)), options)
	for _, e := range f.Entries {
		if e.Unsent != 0 {
			args = append(args, e.Item, e.Unsent)
		}
	}
	return args
}

// Put replaces the bucket of the given version with b, or returns ErrMoved.
func (s *Store) Put(ctx context.Context, id ID, version string, b *Bucket) error {
	args := make([]any, 0, 32+2*len(b.Entries))
	args = append(args, version, s.ttl(id), len(b.Entries))
	for _, e := range b.Entries {
		args = append(args, e.Score, e.Item)
	}
	for _, e := range b.Entries {
		if e.Offset != 0 {
			args = append(args, "+"+e.Item, e.Offset)
		}
	}
	args = append(args, "version", rand.Text(), "size", len(b.Entries), "marks", b.Marks.String(),
		"floor", b.Floor, "trim", b.Trim, "debt", b.Debt, "owed", b.Owed, "owed_base", b.Owed, "corrected", flag(b.Corrected))
	if len(b.Notes.data) > 0 {
		args = b.Notes.appendFields(args)
	}
	done, err := s.run(ctx, putScript, s.keys(id), args...).Bool()
	if err == nil && !done {
		return ErrMoved
	}
	return err
}
