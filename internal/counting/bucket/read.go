package bucket

import (
	"context"
	"slices"
	"strings"
)

// Heads describes some buckets of one category.
func (s *Store) Heads(ctx context.Context, ids ...ID) ([]Head, error) {
	heads := make([]Head, 0, len(ids))
	for chunk := range slices.Chunk(ids, 512) {
		reply, err := s.run(ctx, headsScript, s.keys(chunk...)).Slice()
		if err != nil {
			return nil, err
		}
		if len(reply) != len(chunk) {
			return nil, unexpected(reply)
		}
		for _, row := range reply {
			var head Head
			if row := list(row); len(row) > len(headFields) {
				members, _ := row[0].(int64)
				head = parseHead(int(members), texts(row[1:]))
			}
			heads = append(heads, head)
		}
	}
	return heads, nil
}

// Head describes one bucket.
func (s *Store) Head(ctx context.Context, id ID) (Head, error) {
	heads, err := s.Heads(ctx, id)
	if err != nil {
		return Head{}, err
	}
	return heads[0], nil
}

// Load copies a bucket.
func (s *Store) Load(ctx context.Context, id ID) (*Bucket, error) {
	reply, err := s.run(ctx, dumpScript, s.keys(id)).Slice()
	if err != nil {
		return nil, err
	}
	if len(reply) != 2 {
		return nil, unexpected(reply)
	}
	members, meta := texts(reply[0]), texts(reply[1])
	b := &Bucket{Entries: make([]Entry, len(members)/2)}
	for i := range b.Entries {
		b.Entries[i] = Entry{Item: members[2*i], Score: parseCount(members[2*i+1])}
	}
	b.Sort()
	fields := make([]string, len(headFields))
	for ; len(meta) >= 2; meta = meta[2:] {
		name, value := meta[0], meta[1]
		if item, isOffset := strings.CutPrefix(name, "+"); isOffset {
			if e := b.Find(item); e != nil {
				e.Offset = parseCount(value)
			}
		} else if i := slices.Index(headFields, name); i >= 0 {
			fields[i] = value
		} else if name == "notes" {
			b.Notes = parseNotes([]byte(value))
		}
	}
	b.Head = parseHead(len(b.Entries), fields)
	return b, nil
}

// LoadNotes copies only a bucket's notes and its version.
func (s *Store) LoadNotes(ctx context.Context, id ID) (*Bucket, error) {
	fields, err := s.fields(ctx, id, "version", "notes")
	if err != nil {
		return nil, err
	}
	return &Bucket{Head: Head{Version: fields[0]}, Notes: parseNotes([]byte(fields[1]))}, nil
}
