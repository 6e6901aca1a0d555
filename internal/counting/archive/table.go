package archive

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/counting/record"
)

// What each part of a table adds to its weight, in bytes.
const (
	sumWeight   = 32
	userWeight  = 20
	groupWeight = 128
)

// stageSize is how many counts are looked up together.
const stageSize = 64

// table sums counts by series, minute, item, spelling and sign. Every archived count passes through
// one, so it is an open-addressed hash table without pointers. It allocates nothing for a count, and
// gives the garbage collector nothing to scan.
//
// The table is far larger than the CPU's caches, and a lookup is three loads that each depend on the
// last. So counts first wait in a small buffer, the stage. Each of the three loads is then made for the
// whole stage at once, which lets the cache misses overlap.
type table struct {
	slots  []uint64 // a hash's high half, then 1 + the index into sums
	sums   []sum
	text   []byte
	groups []group
	byKey  map[groupKey]uint32
	last   uint32 // the group of the previous count
	// scopeBytes is the length of all the groups' scopes, which can be long.
	scopeBytes int

	users     []uint64
	userOwner []uint32 // for each of users, the index into sums

	stage     []staged
	stageText []byte
	touched   uint64 // keeps the compiler from dropping the early loads
}

type groupKey struct {
	series string
	minute int64
}

// group is the sums of one series and minute.
type group struct {
	groupKey
	dataset dataset
	weight  int64
}

type sum struct {
	n                   int64
	group               uint32
	item, spelling, end uint32 // offsets into text
}

// staged is a count that is yet to be summed. Its offsets are into stageText.
type staged struct {
	sum
	hash, users uint32
}

func newTable() *table {
	return &table{slots: make([]uint64, 256), byKey: map[groupKey]uint32{}, stage: make([]staged, 0, stageSize)}
}

// reset empties the table and keeps its memory.
func (t *table) reset() {
	clear(t.slots)
	clear(t.byKey)
	t.sums, t.text, t.groups, t.users, t.userOwner = t.sums[:0], t.text[:0], t.groups[:0], t.users[:0], t.userOwner[:0]
	t.stage, t.stageText, t.scopeBytes = t.stage[:0], t.stageText[:0], 0
}

// weight is about the memory that the table's contents take.
func (t *table) weight() int64 {
	return int64((len(t.sums)+len(t.stage))*sumWeight + len(t.text) + len(t.users)*userWeight + len(t.groups)*groupWeight + t.scopeBytes)
}

// add has the signature of a scan's callback, and never fails.
func (t *table) add(c *record.Count) error {
	g := t.groupOf(groupKey{c.Series, c.Minute})
	hash := uint32(xxh3.Hash(c.Item)) + g*0x9e3779b9
	start := uint32(len(t.stageText))
	t.stageText = append(t.stageText, c.Item...)
	if len(c.Spelling) > 0 {
		hash ^= uint32(xxh3.Hash(c.Spelling) >> 32)
		t.stageText = append(t.stageText, c.Spelling...)
	}
	if len(c.Users) > 0 {
		t.users = append(t.users, c.Users...)
	}
	// Filled in place: copying a struct that was just written field by field stalls the CPU.
	t.stage = t.stage[:len(t.stage)+1]
	s := &t.stage[len(t.stage)-1]
	s.n, s.group, s.hash, s.users = c.N, g, hash, uint32(len(c.Users))
	s.item, s.spelling, s.end = start, start+uint32(len(c.Item)), uint32(len(t.stageText))
	if len(t.stage) == stageSize {
		t.drain()
	}
	return nil
}

func (t *table) groupOf(key groupKey) uint32 {
	if int(t.last) < len(t.groups) && t.groups[t.last].groupKey == key {
		return t.last
	}
	g, ok := t.byKey[key]
	if !ok {
		g = uint32(len(t.groups))
		t.byKey[key] = g
		_, scope := record.SplitSeries(key.series)
		t.scopeBytes += len(scope)
		t.groups = append(t.groups, group{groupKey: key, dataset: datasetOf(key.series), weight: int64(groupWeight + len(scope))})
	}
	t.last = g
	return g
}

// drain sums the staged counts.
func (t *table) drain() {
	if len(t.sums) >= len(t.slots)/8*5 {
		t.grow()
	}
	t.prefetch()
	for i := range t.stage {
		c := &t.stage[i]
		owner := t.sumOf(c)
		t.sums[owner].n += c.n
		for range c.users {
			t.userOwner = append(t.userOwner, owner)
		}
		t.groups[c.group].weight += int64(c.users) * userWeight
	}
	t.stage, t.stageText = t.stage[:0], t.stageText[:0]
}

// prefetch loads into the CPU's cache what the staged counts' lookups will likely
// read.
func (t *table) prefetch() {
	var found [stageSize]uint64
	mask := uint32(len(t.slots) - 1)
	for i := range t.stage {
		found[i] = t.slots[t.stage[i].hash&mask]
	}
	n := 0
	for i := range t.stage {
		if found[n] = found[i]; uint32(found[i]>>32) == t.stage[i].hash && found[i] != 0 {
			n++
		}
	}
	for i, slot := range found[:n] {
		found[i] = uint64(t.sums[uint32(slot)-1].item)
	}
	for _, offset := range found[:n] {
		if offset < uint64(len(t.text)) {
			t.touched += uint64(t.text[offset])
		}
	}
}

// sumOf returns the index of a count's sum, which it adds if need be.
func (t *table) sumOf(c *staged) uint32 {
	text, itemSize := t.stageText[c.item:c.end], c.spelling-c.item
	mask := uint32(len(t.slots) - 1)
	at := c.hash & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if uint32(t.slots[at]>>32) != c.hash {
			continue
		}
		i := uint32(t.slots[at]) - 1
		if s := &t.sums[i]; s.group == c.group && (s.n < 0) == (c.n < 0) && s.spelling-s.item == itemSize && bytes.Equal(t.text[s.item:s.end], text) {
			return i
		}
	}
	start := uint32(len(t.text))
	t.text = append(t.text, text...)
	t.sums = append(t.sums, sum{group: c.group, item: start, spelling: start + itemSize, end: uint32(len(t.text))})
	t.slots[at] = uint64(c.hash)<<32 | uint64(len(t.sums))
	t.groups[c.group].weight += int64(sumWeight + len(text))
	return uint32(len(t.sums) - 1)
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]uint64, 2*len(old))
	mask := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> 32 & mask
			for t.slots[at] != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = slot
		}
	}
}
