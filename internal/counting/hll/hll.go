package hll

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	precision = 11
	registers = 1 << precision
	maxRank   = 32 - precision + 1
	maxListed = registers * 5 / 32
	// denseSize is odd, which tells a packed HyperLogLog from a list.
	denseSize = registers*5/8 + 1
)

// Set estimates how many different hashes it was given. The zero value is empty.
type Set struct {
	listed []uint32 // sorted
	dense  *[registers]uint8
}

// Add adds a well-mixed hash.
func (s *Set) Add(hash uint64) { s.add(uint32(hash >> 32)) }

func (s *Set) add(h uint32) {
	if s.dense != nil {
		r := &s.dense[h>>(32-precision)]
		*r = max(*r, uint8(bits.LeadingZeros32(h<<precision|1<<(precision-1))+1))
		return
	}
	if i, found := slices.BinarySearch(s.listed, h); !found {
		if s.listed = slices.Insert(s.listed, i, h); len(s.listed) > maxListed {
			s.densify()
		}
	}
}

func (s *Set) densify() {
	if s.dense == nil {
		s.dense = new([registers]uint8)
		for _, h := range s.listed {
			s.add(h)
		}
		s.listed = nil
	}
}

// Merge adds the members of a set that Append packed.
func (s *Set) Merge(packed []byte) {
	if len(packed) != denseSize {
		for ; len(packed) >= 4; packed = packed[4:] {
			s.add(binary.LittleEndian.Uint32(packed))
		}
		return
	}
	s.densify()
	for i := 0; i < registers; i, packed = i+8, packed[5:] {
		word := uint64(binary.LittleEndian.Uint32(packed)) | uint64(packed[4])<<32
		eight := s.dense[i : i+8]
		for j := range eight {
			eight[j] = max(eight[j], uint8(word&31))
			word >>= 5
		}
	}
}

// Append appends the packed set to dst. An empty set takes no bytes.
func (s *Set) Append(dst []byte) []byte {
	if s.dense == nil {
		for _, h := range s.listed {
			dst = binary.LittleEndian.AppendUint32(dst, h)
		}
		return dst
	}
	for i := 0; i < registers; i += 8 {
		var word uint64
		for j, r := range s.dense[i : i+8] {
			word |= uint64(r) << (5 * j)
		}
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(word)), byte(word>>32))
	}
	return append(dst, 0)
}

// Clone returns a copy that shares no memory with s.
func (s *Set) Clone() Set {
	if s.dense != nil {
		dense := *s.dense
		return Set{dense: &dense}
	}
	return Set{listed: slices.Clone(s.listed)}
}

// Sample returns a packed set of at most n hashes that adds nothing to s.
func (s *Set) Sample(n int) []byte {
	sample := Set{listed: s.listed[:min(n, len(s.listed))]}
	for i := 0; s.dense != nil && i < registers && len(sample.listed) < n; i++ {
		if rank := s.dense[i]; rank > 0 {
			sample.listed = append(sample.listed, uint32(i)<<(32-precision)|1<<(32-precision)>>rank)
		}
	}
	return sample.Append(nil)
}

// Size is the length of the packed set.
func (s *Set) Size() int {
	if s.dense != nil {
		return denseSize
	}
	return 4 * len(s.listed)
}

// Count returns the estimate, by Ertl's improved raw estimator ("New cardinality
// estimation algorithms for HyperLogLog sketches"), which needs no bias tables.
func (s *Set) Count() int64 {
	if s.dense == nil {
		return int64(len(s.listed))
	}
	var histogram [32]int
	for _, r := range s.dense {
		histogram[r&31]++
	}
	z := 0.0
	for rank := maxRank; rank >= 1; rank-- {
		z = (z + float64(histogram[rank])) / 2
	}
	z += registers * sigma(float64(histogram[0])/registers)
	return int64(min(math.Round(registers*registers/(2*math.Ln2*z)), math.MaxUint32*2))
}

// sigma corrects for the share x of registers that are still empty.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	sum := x
	for weight := 1.0; x > 1e-18; weight *= 2 {
		x *= x
		sum += x * weight
	}
	return sum
}
