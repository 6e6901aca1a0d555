package bucket

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/internal/counting/sketch"
	"github.com/trendline/trendline/internal/platform/pack"
)

// Notes holds the spellings and users of a bucket's items, packed into one
// value that writers merge outside Redis and swap in with their counts.
//
// The heaviest items keep all their users, as far as usersBudget goes: about 130
// items when each has thousands. Lighter ones keep a sample, enough to tell a
// crowd from one account, and the lightest have no note.
type Notes struct {
	data     []byte
	offsets  []uint32 // of each note, in order of hash
	lightest int64
}

const (
	usersBudget = 168 << 10
	notesBudget = 220 << 10
	// SampleSize is how many users a note keeps when it cannot keep all.
	SampleSize = 4
)

// Note describes one item.
type Note struct {
	Hash     uint64 // sketch.Hash of the item
	Weight   int64  // about how many events the item has had
	Named    int64  // how many of them had a user
	Covered  int64  // how many of those have their users in Users
	Spelling []byte // empty when it is the item itself
	Users    []byte // a packed hll.Set
}

func (n *Note) append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, n.Hash)
	dst = binary.AppendUvarint(dst, uint64(n.Weight))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(n.Weight-n.Named)), uint64(n.Named-n.Covered))
	return pack.AppendBytes(pack.AppendBytes(dst, n.Spelling), n.Users)
}

func readNote(r *pack.Reader) Note {
	n := Note{Hash: r.Uint64(), Weight: int64(r.Uvarint())}
	n.Named = n.Weight - int64(r.Uvarint())
	n.Covered, n.Spelling, n.Users = n.Named-int64(r.Uvarint()), r.Bytes(), r.Bytes()
	return n
}

// parseNotes indexes data, up to the first note that does not parse.
func parseNotes(data []byte) Notes {
	notes := Notes{data: data}
	for r := (pack.Reader{Rest: data}); r.More(); {
		offset := len(data) - len(r.Rest)
		if note := readNote(&r); !r.Bad {
			if offset == 0 || note.Weight < notes.lightest {
				notes.lightest = note.Weight
			}
			notes.offsets = append(notes.offsets, uint32(offset))
		}
	}
	return notes
}

func (ns Notes) bytes() int { return len(ns.data) + 4*len(ns.offsets) }

func (ns Notes) at(i int) Note { return readNote(&pack.Reader{Rest: ns.data[ns.offsets[i]:]}) }

func (ns Notes) search(hash uint64) (int, bool) {
	return slices.BinarySearchFunc(ns.offsets, hash, func(offset uint32, hash uint64) int {
		return cmp.Compare(binary.LittleEndian.Uint64(ns.data[offset:]), hash)
	})
}

// Find returns the note on the item with this hash.
func (ns Notes) Find(hash uint64) (Note, bool) {
	if i, found := ns.search(hash); found {
		return ns.at(i), true
	}
	return Note{}, false
}

// Omitted is about the greatest weight that an item without a note can have
// had, when notes are limited to this many.
func (ns Notes) Omitted(limit int) int64 {
	if len(ns.offsets) >= limit || len(ns.data) > usersBudget {
		return ns.lightest
	}
	return 0
}

// draft is a note being revised, with the users that are yet to join it.
type draft struct {
	Note
	joining *hll.Set
}

// Merge returns the notes with the details of a delta's entries added, and at
// most limit of them. A writer gives all the users that it has seen for an item,
// every time, so a note that was cut down is whole again once its item leads.
func (ns Notes) Merge(entries []*sketch.Entry, limit int) Notes {
	drafts := ns.drafts(len(entries))
	for _, e := range entries {
		i, found := ns.search(e.Hash)
		if !found && e.Detail == nil {
			continue
		}
		if !found {
			i, drafts = len(drafts), append(drafts, draft{Note: Note{Hash: e.Hash}})
		}
		drafts[i].revise(e)
	}
	return finish(drafts, limit)
}

// Extend returns the notes with more, for the items that have none, and at most limit in all.
func (ns Notes) Extend(more []Note, limit int) Notes {
	drafts := ns.drafts(len(more))
	for _, note := range more {
		if _, found := ns.search(note.Hash); !found {
			drafts = append(drafts, draft{Note: note})
		}
	}
	return finish(drafts, limit)
}

func (ns Notes) drafts(room int) []draft {
	drafts := make([]draft, len(ns.offsets), len(ns.offsets)+room)
	for i := range drafts {
		drafts[i].Note = ns.at(i)
	}
	return drafts
}

func finish(drafts []draft, limit int) Notes {
	slices.SortFunc(drafts, func(a, b draft) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Hash, b.Hash)) })
	drafts = fit(drafts[:min(len(drafts), limit)])
	slices.SortFunc(drafts, func(a, b draft) int { return cmp.Compare(a.Hash, b.Hash) })
	data := make([]byte, 0, 32*len(drafts))
	for i := range drafts {
		data = drafts[i].append(data)
	}
	return parseNotes(data)
}

func (d *draft) revise(e *sketch.Entry) {
	if e.Detail != nil {
		d.joining = &e.Detail.Users
		d.Named = max(d.Named+e.Detail.NamedUnsent, e.Detail.Named)
		d.Covered = max(d.Covered+e.Detail.NamedUnsent, e.Detail.Named)
		if 2*e.Earned() > d.Weight {
			d.Spelling = e.Detail.Spelling
		}
	}
	d.Weight = max(d.Weight+max(e.Unsent, 0), e.Earned(), d.Named)
}

// fit completes drafts, heaviest first, and returns those that the budgets allow.
func fit(drafts []draft) []draft {
	const overhead, sampleBytes = 15, 4 * SampleSize
	used := 0
	for i := range drafts {
		d := &drafts[i]
		keepAll := used < usersBudget
		if d.joining != nil && !keepAll && d.joining.Size() > sampleBytes {
			d.Users, d.Covered = d.joining.Sample(SampleSize), 0
		} else if d.joining != nil {
			users := d.joining.Clone()
			users.Merge(d.Users)
			d.Users = users.Append(make([]byte, 0, users.Size()))
		}
		if !keepAll && len(d.Users) > sampleBytes {
			var users hll.Set
			users.Merge(d.Users)
			d.Users, d.Covered = users.Sample(SampleSize), 0
		}
		if used += overhead + len(d.Spelling) + len(d.Users); used > notesBudget {
			return drafts[:i]
		}
	}
	return drafts
}
