package bucket

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// headsPerScript and scriptsPerTrip bound the work of one script, and of one round trip.
const (
	headsPerScript = 256
	scriptsPerTrip = 8
)

// Heads returns the head of each bucket. Consecutive buckets of one category are read by one script.
func (s *Store) Heads(ctx context.Context, ids ...ID) ([]Head, error) {
	heads := make([]Head, 0, len(ids))
	for runs := range slices.Chunk(Batches(ids, func(ID) int { return 1 }, headsPerScript), scriptsPerTrip) {
		replies, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
			for _, run := range runs {
				headsScript.EvalSha(ctx, pipe, s.keys(run...))
			}
		})
		if err != nil {
			return nil, err
		}
		for i, reply := range replies {
			rows := list(reply.(*redis.Cmd).Val())
			if len(rows) != len(runs[i]) {
				return nil, unexpected(rows)
			}
			for _, row := range rows {
				var head Head
				if row := list(row); len(row) > len(headFields) {
					members, _ := row[0].(int64)
					head = parseHead(int(members), texts(row[1:]))
				}
				heads = append(heads, head)
			}
		}
	}
	return heads, nil
}

// Load copies some buckets, each at one moment.
//
// Plain commands cost Redis far less than a script that passes on the same reply. Only a
// bucket that changes between those commands is read again, by script.
func (s *Store) Load(ctx context.Context, ids ...ID) ([]*Bucket, error) {
	replies, err := s.pipeline(ctx, s.rdb.Pipeline, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, id := range ids {
			pipe.HGet(ctx, s.metaKey(id), "version")
			pipe.ZRangeWithScores(ctx, s.countsKey(id), 0, -1)
			pipe.HGetAll(ctx, s.metaKey(id))
		}
	})
	if err != nil {
		return nil, err
	}
	buckets := make([]*Bucket, len(ids))
	for i, id := range ids {
		members := replies[3*i+1].(*redis.ZSliceCmd).Val()
		entries := make([]Entry, len(members))
		for j, z := range members {
			entries[j] = Entry{Item: z.Member.(string), Score: clampCount(z.Score)}
		}
		b := s.assemble(id, entries, replies[3*i+2].(*redis.MapStringStringCmd).Val())
		if b.Damaged || b.Version != replies[3*i].(*redis.StringCmd).Val() {
			if b, err = s.dump(ctx, id); err != nil {
				return nil, err
			}
		}
		buckets[i] = b
	}
	return buckets, nil
}

func (s *Store) dump(ctx context.Context, id ID) (*Bucket, error) {
	reply, err := s.run(ctx, dumpScript, s.keys(id)).Slice()
	if err != nil {
		return nil, err
	}
	if len(reply) != 2 {
		return nil, unexpected(reply)
	}
	var entries []Entry
	for pair := range slices.Chunk(texts(reply[0]), 2) {
		entries = append(entries, Entry{Item: pair[0], Score: parseCount(pair[1])})
	}
	meta := map[string]string{}
	for pair := range slices.Chunk(texts(reply[1]), 2) {
		meta[pair[0]] = pair[1]
	}
	return s.assemble(id, entries, meta), nil
}

// assemble makes a bucket of its members and its metadata.
func (s *Store) assemble(id ID, entries []Entry, meta map[string]string) *Bucket {
	values := func(fields []string) []string {
		values := make([]string, len(fields))
		for i, field := range fields {
			values[i] = meta[field]
		}
		return values
	}
	b := &Bucket{Head: parseHead(len(entries), values(headFields)), Entries: entries}
	b.Sort()
	b.Notes, b.notesPending = mergeNotes(values(notesFields), nil, s.limits(id))
	for field, value := range meta {
		if item, isOffset := strings.CutPrefix(field, "+"); isOffset {
			if e := b.Find(item); e != nil {
				e.Offset = parseCount(value)
			}
		}
	}
	return b
}

// LoadItem copies some buckets with only one item's entry, and without their notes.
func (s *Store) LoadItem(ctx context.Context, ids []ID, item string) ([]*Bucket, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	reply, err := s.run(ctx, itemScript, s.keys(ids...), item).Slice()
	if err != nil {
		return nil, err
	}
	if len(reply) != len(ids) {
		return nil, unexpected(reply)
	}
	buckets := make([]*Bucket, len(ids))
	for i, row := range reply {
		fields := texts(row)
		if len(fields) != 3+len(headFields) {
			return nil, unexpected(row)
		}
		buckets[i] = &Bucket{Head: parseHead(int(parseCount(fields[0])), fields[3:])}
		if fields[1] != "" {
			buckets[i].Entries = []Entry{{item, parseCount(fields[1]), parseCount(fields[2])}}
		}
	}
	return buckets, nil
}
