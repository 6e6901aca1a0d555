package record

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// Builder sums events into a record. Once grown it allocates nothing for an
// event, and it holds no pointer for one, so the collector has nothing to scan.
// The zero value is ready.
type Builder struct {
	groups  []builderGroup
	byName  map[groupName]int32
	current int32
	headers int             // at least the length of the groups' headers
	omitted map[string]bool // by series

	table []uint64 // open addressing: the hash's upper half, then the sum's index plus 1
	sums  []sum
	text  []byte
	users []userLink
	body  []byte
}

type groupName struct {
	series string
	minute int64
}

type builderGroup struct {
	groupName
	first, last int32 // of its sums, plus 1
}

// sum is one count in the making. Its text is its name, then its item if that differs.
type sum struct {
	n                int64
	text             uint32
	nameLen, itemLen uint16
	group            int32
	next, user       int32 // the group's next sum and the latest user, plus 1
}

type userLink struct {
	hash uint64
	next int32
}

// Resolver checks a name when a builder first meets it, and returns the item
// that it stands for. A name that differs from its item is kept as the spelling.
// Both must be shorter than 64 KiB.
type Resolver func(name string) (item string, err error)

// Add adds n to the count of a name, together with a user's hash unless that is 0. Events with users
// and events without make separate counts. The builder keeps series, but copies name. If resolve
// refuses the name, nothing changes.
func (b *Builder) Add(series string, minute int64, name string, n int64, user uint64, resolve Resolver) error {
	if len(b.sums)*2 >= len(b.table) {
		b.grow()
	}
	group := b.findGroup(groupName{series, minute})
	tag := uint32(xxh3.HashString(name)) + uint32(group)*0x9e3779b1
	mask := uint32(len(b.table) - 1)
	slot := tag & mask
	for ; b.table[slot] != 0; slot = (slot + 1) & mask {
		if cell := b.table[slot]; uint32(cell>>32) == tag {
			if s := &b.sums[uint32(cell)-1]; s.group == group && (s.user == 0) == (user == 0) && string(b.name(s)) == name {
				b.count(s, n, user)
				return nil
			}
		}
	}
	item, err := resolve(name)
	if err != nil {
		return err
	}
	if int(group) == len(b.groups) {
		b.addGroup(groupName{series, minute})
	}
	b.count(b.addSum(group, name, item), n, user)
	b.table[slot] = uint64(tag)<<32 | uint64(len(b.sums))
	return nil
}

// findGroup returns the index that a group has, or will have once added.
func (b *Builder) findGroup(name groupName) int32 {
	if len(b.groups) > 0 && b.groups[b.current].groupName == name {
		return b.current
	}
	if group, ok := b.byName[name]; ok {
		b.current = group
		return group
	}
	return int32(len(b.groups))
}

func (b *Builder) addGroup(name groupName) {
	if b.byName == nil {
		b.byName = map[groupName]int32{}
	}
	b.current = int32(len(b.groups))
	b.byName[name] = b.current
	b.headers += len(name.series) + 32
	b.groups = append(b.groups, builderGroup{groupName: name})
}

func (b *Builder) addSum(group int32, name, item string) *sum {
	s := sum{text: uint32(len(b.text)), nameLen: uint16(len(name)), group: group}
	b.text = append(b.text, name...)
	if item != name {
		s.itemLen = uint16(len(item))
		b.text = append(b.text, item...)
	}
	b.sums = append(b.sums, s)
	g, link := &b.groups[group], int32(len(b.sums))
	if g.first == 0 {
		g.first = link
	} else {
		b.sums[g.last-1].next = link
	}
	g.last = link
	return &b.sums[link-1]
}

func (b *Builder) count(s *sum, n int64, user uint64) {
	s.n += n
	if user != 0 && (s.user == 0 || b.users[s.user-1].hash != user) {
		b.users = append(b.users, userLink{user, s.user})
		s.user = int32(len(b.users))
	}
}

func (b *Builder) name(s *sum) []byte { return b.text[s.text:][:s.nameLen] }

func (b *Builder) grow() {
	old := b.table
	b.table = make([]uint64, max(64, 2*len(old)))
	mask := uint32(len(b.table) - 1)
	for _, cell := range old {
		if cell != 0 {
			slot := uint32(cell>>32) & mask
			for b.table[slot] != 0 {
				slot = (slot + 1) & mask
			}
			b.table[slot] = cell
		}
	}
}

// Omit leaves a series' counts out of the record.
func (b *Builder) Omit(series string) {
	if b.omitted == nil {
		b.omitted = map[string]bool{}
	}
	b.omitted[series] = true
}

// Size is at least the length of the record so far.
func (b *Builder) Size() int {
	return len(b.text) + 16*len(b.sums) + 8*len(b.users) + b.headers
}

// Record is a packed record with what a log must know about it.
type Record struct {
	Data                 []byte
	MinMinute, MaxMinute int64
	// Transient says that all its counts are of transient series.
	Transient bool
}

// Record packs the sums. The result shares no memory with the builder.
func (b *Builder) Record() Record {
	r := Record{MinMinute: math.MaxInt64, MaxMinute: math.MinInt64}
	var c Count
	for _, g := range b.groups {
		b.body = b.body[:0]
		for link := g.first; link != 0; link = b.sums[link-1].next {
			if s := &b.sums[link-1]; s.n != 0 {
				b.unpack(s, &c)
				b.body = appendCount(b.body, &c)
			}
		}
		if len(b.body) > 0 && !b.omitted[g.series] {
			r.Data = appendGroup(slices.Grow(r.Data, len(b.body)+96), g.series, g.minute, b.body)
			r.MinMinute, r.MaxMinute = min(r.MinMinute, g.minute), max(r.MaxMinute, g.minute)
		}
	}
	return r
}

func (b *Builder) unpack(s *sum, c *Count) {
	c.Item, c.N, c.Spelling, c.Users = b.name(s), s.n, nil, c.Users[:0]
	if s.itemLen > 0 {
		c.Item, c.Spelling = b.text[s.text+uint32(s.nameLen):][:s.itemLen], c.Item
	}
	for link := s.user; link != 0; link = b.users[link-1].next {
		c.Users = append(c.Users, b.users[link-1].hash)
	}
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	if len(b.table) > 64*(len(b.sums)+16) { // Clearing it would cost more than the batch did.
		b.table, b.byName = nil, nil
	}
	b.headers, b.omitted = 0, nil
	clear(b.table)
	clear(b.byName)
	b.groups, b.sums, b.text, b.users, b.current = b.groups[:0], b.sums[:0], b.text[:0], b.users[:0], 0
}
