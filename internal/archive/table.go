package archive

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/record"
)

// What each part of a table adds to its weight, in bytes.
const (
	sumWeight   = 32
	userWeight  = 20
	groupWeight = 128
)

// table sums counts by category, minute, item, spelling and sign. Every
// archived count passes through one, so it is an open-addressed hash table
// without pointers: no allocation for a count, and nothing for the collector.
type table struct {
	slots  []uint64 // a hash's high half, then 1 + the index into sums
	sums   []sum
	text   []byte
	groups []group
	byKey  map[groupKey]uint32
	last   uint32 // the group of the previous count

	users     []uint64
	userOwner []uint32 // for each of users, the index into sums
}

type groupKey struct {
	category string
	minute   int64
}

// group is the sums of one category and minute.
type group struct {
	groupKey
	sums   uint32
	weight int64
}

type sum struct {
	n                   int64
	group               uint32
	item, spelling, end uint32 // offsets into text
}

func newTable() *table {
	return &table{slots: make([]uint64, 256), byKey: map[groupKey]uint32{}}
}

// reset empties the table and keeps its memory.
func (t *table) reset() {
	clear(t.slots)
	clear(t.byKey)
	t.sums, t.text, t.groups, t.users, t.userOwner = t.sums[:0], t.text[:0], t.groups[:0], t.users[:0], t.userOwner[:0]
}

// weight is about the memory that the table's contents take.
func (t *table) weight() int64 {
	return int64(len(t.sums)*sumWeight + len(t.text) + len(t.users)*userWeight + len(t.groups)*groupWeight)
}

// add has the signature of a scan's callback, and never fails.
func (t *table) add(c *record.Count) error {
	g := t.groupOf(groupKey{c.Category, c.Minute})
	i := t.sumOf(g, c)
	t.sums[i].n += c.N
	if len(c.Users) > 0 {
		t.users = append(t.users, c.Users...)
		for range c.Users {
			t.userOwner = append(t.userOwner, i)
		}
		t.groups[g].weight += int64(len(c.Users) * userWeight)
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
		t.groups = append(t.groups, group{groupKey: key, weight: groupWeight})
	}
	t.last = g
	return g
}

func (t *table) sumOf(g uint32, c *record.Count) uint32 {
	if len(t.sums) >= len(t.slots)/4*3 {
		t.grow()
	}
	hash := (xxh3.Hash(c.Item) + uint64(g)*0x9e3779b97f4a7c15) >> 32
	if len(c.Spelling) > 0 {
		hash ^= xxh3.Hash(c.Spelling) & 0xffffffff
	}
	mask := uint64(len(t.slots) - 1)
	at := hash & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if t.slots[at]>>32 != hash {
			continue
		}
		i := uint32(t.slots[at]) - 1
		if s := &t.sums[i]; s.group == g && (s.n < 0) == (c.N < 0) &&
			bytes.Equal(t.text[s.item:s.spelling], c.Item) && bytes.Equal(t.text[s.spelling:s.end], c.Spelling) {
			return i
		}
	}
	start := uint32(len(t.text))
	t.text = append(append(t.text, c.Item...), c.Spelling...)
	t.sums = append(t.sums, sum{group: g, item: start, spelling: start + uint32(len(c.Item)), end: uint32(len(t.text))})
	t.slots[at] = hash<<32 | uint64(len(t.sums))
	t.groups[g].sums++
	t.groups[g].weight += int64(sumWeight + len(c.Item) + len(c.Spelling))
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

// sorted is a table laid out for writing.
type sorted struct {
	*table
	sumsOf  lists[uint32] // by group
	usersOf lists[uint64] // by sum
}

func (t *table) sorted() *sorted {
	return &sorted{
		table:   t,
		sumsOf:  collect(len(t.groups), len(t.sums), func(i int) (uint32, uint32) { return t.sums[i].group, uint32(i) }),
		usersOf: collect(len(t.sums), len(t.users), func(i int) (uint32, uint64) { return t.userOwner[i], t.users[i] }),
	}
}

// distinctUsers returns the users of a sum. It may be called once for each.
func (s *sorted) distinctUsers(sum uint32) []uint64 {
	users := s.usersOf.at(sum)
	slices.Sort(users)
	return slices.Compact(users)
}

// lists is many short lists in one slice.
type lists[T any] struct {
	values []T
	starts []uint32
}

// collect sorts n values into their owners' lists, by counting.
func collect[T any](owners, n int, value func(i int) (owner uint32, v T)) lists[T] {
	if n == 0 {
		return lists[T]{}
	}
	l := lists[T]{values: make([]T, n), starts: make([]uint32, owners+1)}
	for i := range n {
		owner, _ := value(i)
		l.starts[owner]++
	}
	for owner := range owners {
		l.starts[owner+1] += l.starts[owner]
	}
	for i := n - 1; i >= 0; i-- {
		owner, v := value(i)
		l.starts[owner]--
		l.values[l.starts[owner]] = v
	}
	return l
}

func (l lists[T]) at(owner uint32) []T {
	if l.starts == nil {
		return nil
	}
	return l.values[l.starts[owner]:l.starts[owner+1]]
}
