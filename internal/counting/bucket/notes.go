package bucket

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/internal/platform/pack"
)

// Notes holds one Note for each of a bucket's items, packed in order of hash.
//
// A bucket has notes on at most as many items as it can list. The items with the most events keep their
// users at full accuracy, until the bucket's budget of bytes is spent. Each of the others keeps up to
// ten users exactly, and more than that in a coarse HyperLogLog (see package hll).
type Notes struct {
	data    []byte
	offsets []uint32 // of each note
}

// Note records the users and the spelling of one item in one bucket.
type Note struct {
	Hash   uint64 // sketch.Hash of the item
	Weight int64  // about how many events the item has had
	Named  int64  // how many of them had a user
	// Dropped is how many of the named events have a user who is missing from Users. Only format 1
	// dropped any.
	Dropped  int64
	Spelling []byte // empty when it is the item itself
	Users    []byte // a packed hll.Set
}

func (n *Note) append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, n.Hash)
	dst = binary.AppendUvarint(dst, uint64(n.Weight))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(n.Weight-n.Named)), uint64(n.Dropped))
	return pack.AppendBytes(pack.AppendBytes(dst, n.Spelling), n.Users)
}

func readNote(r *pack.Reader) Note {
	n := Note{Hash: r.Uint64(), Weight: int64(r.Uvarint())}
	n.Named = n.Weight - int64(r.Uvarint())
	n.Dropped, n.Spelling, n.Users = int64(r.Uvarint()), r.Bytes(), r.Bytes()
	return n
}

// noteSize is the length of the note that starts data, or 0 if that is cut short. It passes
// over a note several times faster than readNote.
func noteSize(data string) int {
	const numbers, texts = 3, 2 // which follow the hash; each starts with a varint
	at := 8
	for field := range numbers + texts {
		var value uint64
		for shift, more := uint(0), true; more; shift, at = shift+7, at+1 {
			if at >= len(data) {
				return 0
			}
			value, more = value|uint64(data[at]&0x7f)<<shift, data[at] >= 0x80
		}
		if field >= numbers {
			if value > uint64(len(data)-at) {
				return 0
			}
			at += int(value)
		}
	}
	return at
}

// parseNotes indexes data, up to the first note that does not parse.
func parseNotes(data []byte) Notes {
	notes := Notes{data: data}
	for r := (pack.Reader{Rest: data}); r.More(); {
		offset := len(data) - len(r.Rest)
		if readNote(&r); !r.Bad {
			notes.offsets = append(notes.offsets, uint32(offset))
		}
	}
	return notes
}

func (ns Notes) bytes() int { return cap(ns.data) + 4*cap(ns.offsets) }

func (ns Notes) at(i int) Note { return readNote(&pack.Reader{Rest: ns.data[ns.offsets[i]:]}) }

func (ns Notes) search(hash uint64) (int, bool) {
	return slices.BinarySearchFunc(ns.offsets, hash, func(offset uint32, hash uint64) int {
		return cmp.Compare(binary.LittleEndian.Uint64(ns.data[offset:]), hash)
	})
}

// Len is how many items have notes.
func (ns Notes) Len() int { return len(ns.offsets) }

// Named is how many of the bucket's events are known to have had a user.
func (ns Notes) Named() (named int64) {
	for i := range ns.offsets {
		named += ns.at(i).Named
	}
	return named
}

// Description is the users and the spelling of one item, merged from the notes of several buckets.
type Description struct {
	// Dropped is how many of its events had users that were not kept.
	Dropped int64

	users    hll.Set
	spelling string
	lead     int64 // of spelling, in a Boyer-Moore vote
}

// Add takes in a bucket's note on the item with this hash, if it has one.
func (d *Description) Add(ns Notes, hash uint64) {
	i, found := ns.search(hash)
	if !found {
		return
	}
	note := ns.at(i)
	d.users.Merge(note.Users)
	d.Dropped += note.Dropped
	if string(note.Spelling) == d.spelling {
		d.lead += note.Weight
	} else if d.lead -= note.Weight; d.lead < 0 {
		d.spelling, d.lead = string(note.Spelling), -d.lead
	}
}

// Users estimates the item's distinct users.
func (d *Description) Users() int64 { return d.users.Count() }

// Spelling returns the item's most common spelling, or "" if that is the item itself.
func (d *Description) Spelling() string { return d.spelling }
