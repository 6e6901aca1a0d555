package bucket

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/internal/counting/sketch"
	"github.com/trendline/trendline/internal/platform/pack"
)

// pendingNotes packs the notes that a flush adds to its bucket. They are called pending until they are
// merged with the bucket's other notes. Each describes only the flush's events, and is followed by the
// writer's total for the item. The budget for users goes to the entries in order.
func pendingNotes(entries []*sketch.Entry, limits limits) []byte {
	described, size := 0, 0
	for _, e := range entries {
		if e.Detail != nil {
			described, size = described+1, size+e.Detail.Users.Size()
		}
	}
	data := make([]byte, 0, 16*described+min(size, 2*limits.usersBytes))
	var users []byte
	for _, e := range entries {
		d := e.Detail
		if d == nil {
			continue
		}
		if limits.spend(d.Users.Size()) {
			d.Users.Coarsen()
		}
		users = d.Users.Append(users[:0])
		note := Note{Hash: e.Hash, Weight: max(e.Unsent, d.Named), Named: d.Named, Spelling: d.Spelling, Users: users}
		data = binary.AppendUvarint(note.append(data), uint64(e.Total()))
	}
	return data
}

// notesMerger adds pending notes to merged ones.
type notesMerger struct {
	drafts []draft
	byHash map[uint64]int32
	// joining holds the packed users that are yet to join a draft, as linked lists.
	joining []joiningUsers
}

// draft is a note being revised.
type draft struct {
	Note
	joining int32 // the latest of its joiningUsers, plus 1
}

type joiningUsers struct {
	packed []byte
	next   int32
}

// add takes in packed notes, which are pending or already merged. If wanted is not nil, add skips the
// items whose hashes are not in it.
func (m *notesMerger) add(data []byte, pending bool, wanted map[uint64]bool) {
	for r := (pack.Reader{Rest: data}); r.More(); {
		note := readNote(&r)
		total := note.Weight
		if pending {
			total = int64(r.Uvarint())
		}
		if !r.Bad && (wanted == nil || wanted[note.Hash]) {
			m.addNote(note, total)
		}
	}
}

// addNote takes in a note from a writer that has seen total events of the item.
func (m *notesMerger) addNote(note Note, total int64) {
	i, known := m.byHash[note.Hash]
	if !known {
		if m.byHash == nil {
			m.byHash = map[uint64]int32{}
		}
		// A new note takes the writer's total as its weight, or it would be the first to be dropped.
		note.Weight = max(note.Weight, total)
		m.byHash[note.Hash], m.drafts = int32(len(m.drafts)), append(m.drafts, draft{Note: note})
		return
	}
	d := &m.drafts[i]
	d.Weight, d.Named, d.Dropped = max(d.Weight+note.Weight, total), d.Named+note.Named, d.Dropped+note.Dropped
	if 2*total > d.Weight {
		d.Spelling = note.Spelling
	}
	if len(note.Users) > 0 {
		m.joining = append(m.joining, joiningUsers{note.Users, d.joining})
		d.joining = int32(len(m.joining))
	}
}

// finish returns the notes on the heaviest items, within limits.
func (m *notesMerger) finish(limits limits) Notes {
	order := make([]*draft, len(m.drafts))
	for i := range m.drafts {
		order[i] = &m.drafts[i]
	}
	slices.SortFunc(order, func(a, b *draft) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Hash, b.Hash)) })
	order = order[:min(len(order), limits.capacity)]

	var users hll.Set
	var packed []byte
	size := 0
	for _, d := range order {
		if d.joining != 0 || (len(d.Users) > hll.CoarseSize && limits.usersBytes <= 0) {
			users.Reset()
			users.Merge(d.Users)
			for link := d.joining; link != 0; link = m.joining[link-1].next {
				users.Merge(m.joining[link-1].packed)
			}
			if limits.spend(users.Size()) {
				users.Coarsen()
			}
			start := len(packed)
			packed = users.Append(packed)
			d.Users = packed[start:]
		} else {
			limits.spend(len(d.Users))
		}
		size += 16 + len(d.Spelling) + len(d.Users)
	}

	slices.SortFunc(order, func(a, b *draft) int { return cmp.Compare(a.Hash, b.Hash) })
	notes := Notes{data: make([]byte, 0, size), offsets: make([]uint32, len(order))}
	for i, d := range order {
		notes.offsets[i], notes.data = uint32(len(notes.data)), d.append(notes.data)
	}
	return notes
}

// NotesOf returns the notes of a bucket that is made of one delta.
func (s *Store) NotesOf(id ID, entries []*sketch.Entry) Notes {
	heaviestFirst(entries)
	var m notesMerger
	m.add(pendingNotes(entries, s.limits(id)), true, nil)
	return m.finish(s.limits(id))
}

// ExtendNotes returns a bucket's notes, together with those of more whose items had no note.
func (s *Store) ExtendNotes(id ID, notes Notes, more []Note) Notes {
	var m notesMerger
	m.add(notes.data, false, nil)
	for _, note := range more {
		if _, known := m.byHash[note.Hash]; !known {
			m.addNote(note, note.Weight)
		}
	}
	return m.finish(s.limits(id))
}
