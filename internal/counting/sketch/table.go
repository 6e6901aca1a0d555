package sketch

import "bytes"

// MaxCapacity is the most items that a summary can track.
const MaxCapacity = 1 << 16

// Summary.table is an open-addressed hash table of the entries. A slot is 0 when it is empty. Otherwise
// its low bits, indexMask, hold the entry's index plus 1, and the other 15 are bits of the entry's
// hash. The table is at most a quarter full, so most misses end at the first slot.
const indexMask = 1<<17 - 1

func home(hash uint64) uint32 { return uint32(hash >> 8) }
func tag(hash uint64) uint32  { return uint32(hash>>16) &^ indexMask }

func (s *Summary) find(hash uint64, item []byte) *Entry {
	mask := uint32(len(s.table) - 1)
	for i := home(hash) & mask; s.table[i] != 0; i = (i + 1) & mask {
		if slot := s.table[i]; slot&^indexMask == tag(hash) {
			if e := &s.entries[slot&indexMask-1]; bytes.Equal(e.Item, item) {
				return e
			}
		}
	}
	return nil
}

func (s *Summary) link(index int) {
	hash, mask := s.entries[index].Hash, uint32(len(s.table)-1)
	i := home(hash) & mask
	for s.table[i] != 0 {
		i = (i + 1) & mask
	}
	s.table[i] = tag(hash) | uint32(index+1)
}

// unlink frees an entry's slot, and moves back those that had probed past it.
func (s *Summary) unlink(index int) {
	mask := uint32(len(s.table) - 1)
	hole := home(s.entries[index].Hash) & mask
	for s.table[hole]&indexMask != uint32(index+1) {
		hole = (hole + 1) & mask
	}
	for i := (hole + 1) & mask; s.table[i] != 0; i = (i + 1) & mask {
		if wanted := home(s.entries[s.table[i]&indexMask-1].Hash); (i-wanted)&mask >= (i-hole)&mask {
			s.table[hole], hole = s.table[i], i
		}
	}
	s.table[hole] = 0
}

func (s *Summary) resizeTable(size int) {
	s.table = make([]uint32, size)
	for index := range s.entries {
		s.link(index)
	}
}
