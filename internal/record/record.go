// Package record is the format of the event log: summed counts, packed.
//
// A record is any number of groups, so two records end to end are a record:
//
//	group = category, minute (varint), length (uvarint), that many bytes of counts
//	count = item, n (varint), users<<1|spelled (uvarint), [spelling], 8 bytes a user
//
// Strings have their length before them, as a uvarint. Seal gives the stored form.
package record

import (
	"encoding/binary"
	"errors"
)

// ErrCorrupt reports bytes that are not a record.
var ErrCorrupt = errors.New("corrupt log record")

// Count is what some events added to one item in one minute.
type Count struct {
	Category string
	Minute   int64 // since the Unix epoch
	Item     []byte
	Spelling []byte   // a hashtag as someone wrote it, without #; empty when it equals Item
	N        int64    // negative for a retraction
	Users    []uint64 // keyed hashes
}

// Positions holds, for each partition, the position after the last one covered.
type Positions map[int]int64

// Encode packs counts as a record. Neighbours of one category and minute share a group.
func Encode(counts ...Count) []byte {
	var out, body []byte
	for i := range counts {
		c := &counts[i]
		body = appendCount(body, c)
		if i+1 == len(counts) || counts[i+1].Category != c.Category || counts[i+1].Minute != c.Minute {
			out = appendBytes(binary.AppendVarint(appendBytes(out, []byte(c.Category)), c.Minute), body)
			body = body[:0]
		}
	}
	return out
}

func appendCount(dst []byte, c *Count) []byte {
	dst = binary.AppendVarint(appendBytes(dst, c.Item), c.N)
	if len(c.Spelling) == 0 {
		dst = binary.AppendUvarint(dst, uint64(len(c.Users))<<1)
	} else {
		dst = appendBytes(binary.AppendUvarint(dst, uint64(len(c.Users))<<1|1), c.Spelling)
	}
	for _, user := range c.Users {
		dst = binary.LittleEndian.AppendUint64(dst, user)
	}
	return dst
}

func appendBytes(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

// Each calls fn for every count of a record. The count is valid only during the call.
func Each(data []byte, fn func(*Count) error) error {
	var c Count
	for groups := (reader{rest: data}); len(groups.rest) > 0; {
		if category := groups.bytes(); string(category) != c.Category {
			c.Category = string(category)
		}
		c.Minute = groups.varint()
		counts := reader{rest: groups.bytes()}
		if groups.bad {
			return ErrCorrupt
		}
		for len(counts.rest) > 0 {
			if counts.count(&c); counts.bad {
				return ErrCorrupt
			}
			if err := fn(&c); err != nil {
				return err
			}
		}
	}
	return nil
}

type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) count(c *Count) {
	c.Item, c.N, c.Spelling, c.Users = r.bytes(), r.varint(), nil, c.Users[:0]
	flags := r.uvarint()
	if flags&1 == 1 {
		c.Spelling = r.bytes()
	}
	if flags>>1 > uint64(len(r.rest)/8) {
		r.bad = true
		return
	}
	for range flags >> 1 {
		c.Users = append(c.Users, binary.LittleEndian.Uint64(r.rest))
		r.rest = r.rest[8:]
	}
}

func (r *reader) uvarint() uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.bad = true
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) varint() int64 {
	v := r.uvarint()
	return int64(v>>1) ^ -int64(v&1)
}

func (r *reader) bytes() []byte {
	n := r.uvarint()
	if n > uint64(len(r.rest)) {
		r.bad = true
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}
