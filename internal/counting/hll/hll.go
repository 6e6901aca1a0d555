package hll

import (
	"encoding/binary"
	"math"
	"slices"
)

const (
	denseRegisters  = 2048
	coarseRegisters = 64
	maxListed       = denseRegisters * 5 / 32

	// A packed set is its coarse part, if it has one, and then either its list or its dense part. A
	// list takes four bytes a member, and the other two parts are padded so that the length modulo 4
	// tells which of them are present.
	denseSize = denseRegisters*5/8 + 1
	// CoarseSize is the most bytes that a set takes after Coarsen.
	CoarseSize = coarseRegisters*5/8 + 2
)

// Set estimates how many different hashes it was given. The zero value is empty. Even reading
// a set may change it, so it is not safe for concurrent use.
type Set struct {
	listed        []uint32 // empty once there is a dense part
	dirty         bool     // listed may be out of order, have repeats, or be too long
	dense, coarse registers
}

// Add adds a well-mixed hash.
func (s *Set) Add(hash uint64) { s.add(uint32(hash >> 32)) }

func (s *Set) add(h uint32) {
	if len(s.dense) > 0 {
		s.dense.add(h)
	} else if s.listed, s.dirty = append(s.listed, h), true; len(s.listed) >= 2*maxListed {
		s.normalize()
	}
}

// normalize puts the list in order, or replaces it if it has too many members. Adding only
// appends, because a search of the list would mostly wait for memory.
func (s *Set) normalize() {
	if s.dirty {
		slices.Sort(s.listed)
		if s.listed, s.dirty = slices.Compact(s.listed), false; len(s.listed) > maxListed {
			s.densify()
		}
	}
}

func (s *Set) densify() {
	if len(s.dense) == 0 {
		s.dense = append(s.dense, make(registers, denseRegisters)...)
		for _, h := range s.listed {
			s.dense.add(h)
		}
		s.listed = s.listed[:0]
	}
}

func (s *Set) needCoarse() {
	if len(s.coarse) == 0 {
		s.coarse = append(s.coarse, make(registers, coarseRegisters)...)
	}
}

// Reset empties the set and keeps its memory.
func (s *Set) Reset() { s.listed, s.dense, s.coarse = s.listed[:0], s.dense[:0], s.coarse[:0] }

// Merge adds the members of a set that Append packed.
func (s *Set) Merge(packed []byte) {
	if len(packed)%4 >= 2 && len(packed) >= CoarseSize {
		s.needCoarse()
		s.coarse.merge(packed)
		packed = packed[CoarseSize:]
	}
	if len(packed) == denseSize {
		s.densify()
		s.dense.merge(packed)
		return
	}
	for ; len(packed) >= 4 && len(s.dense) == 0; packed = packed[4:] {
		s.add(binary.LittleEndian.Uint32(packed))
	}
	s.dense.addList(packed)
}

// Append appends the packed set to dst. An empty set takes no bytes.
func (s *Set) Append(dst []byte) []byte {
	s.normalize()
	if len(s.coarse) > 0 {
		dst = append(s.coarse.pack(dst), 0, 0)
	}
	if len(s.dense) > 0 {
		return append(s.dense.pack(dst), 0)
	}
	for _, h := range s.listed {
		dst = binary.LittleEndian.AppendUint32(dst, h)
	}
	return dst
}

// Bytes is the memory that the set takes beside its own struct.
func (s *Set) Bytes() int { return 4*cap(s.listed) + cap(s.dense) + cap(s.coarse) }

// Size is the length of the packed set.
func (s *Set) Size() int {
	s.normalize()
	size := 4 * len(s.listed)
	if len(s.dense) > 0 {
		size = denseSize
	}
	if len(s.coarse) > 0 {
		size += CoarseSize
	}
	return size
}

// Coarsen gives up accuracy so that the set takes at most CoarseSize bytes.
func (s *Set) Coarsen() {
	if s.Size() > CoarseSize {
		s.needCoarse()
		s.addFineTo(s.coarse)
		s.listed, s.dense = s.listed[:0], s.dense[:0]
	}
}

// addFineTo adds the members that are not coarse to some coarse registers.
func (s *Set) addFineTo(coarse registers) {
	for _, h := range s.listed {
		coarse.add(h)
	}
	if len(s.dense) > 0 {
		coarse.addFiner(s.dense)
	}
}

// Count returns the estimate.
func (s *Set) Count() int64 {
	s.normalize()
	count := float64(len(s.listed))
	if len(s.dense) > 0 {
		count = s.dense.estimate()
	}
	if len(s.coarse) > 0 {
		// The coarse part adds only the growth that it causes in a coarse copy of the rest.
		// The error of that copy is in both estimates, and cancels.
		var union [coarseRegisters]uint8
		s.addFineTo(union[:])
		count -= registers(union[:]).estimate()
		for i, r := range s.coarse {
			union[i] = max(union[i], r)
		}
		count += registers(union[:]).estimate()
	}
	return int64(math.Round(count))
}
