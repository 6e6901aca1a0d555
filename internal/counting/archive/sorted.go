package archive

import "slices"

// sorted is a table laid out for writing.
type sorted struct {
	*table
	sumsOf  lists[uint32] // by group
	usersOf lists[uint64] // by sum
}

func (t *table) sorted() *sorted {
	t.drain()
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
