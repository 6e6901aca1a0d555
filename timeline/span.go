package timeline

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// top is above every id.
const top = math.MaxInt64

// span is an unbroken stretch of a list of tweets: every id in it that is above
// the floor, newest first. A floor of 0 means that nothing older exists. A span
// may hold ids that do not belong, since tweets are checked when they are loaded.
//
// Spans are shared, so no method changes one.
type span struct {
	ids   []int64
	floor int64
}

func newestFirst(a, b int64) int { return cmp.Compare(b, a) }

// spanOf returns the span of a query that asked for n+1 ids above a floor.
func spanOf(ids []int64, floor int64, n int) span { return span{ids, floor}.first(n) }

// first returns the newest n.
func (s span) first(n int) span {
	if len(s.ids) <= n {
		return s
	}
	return span{s.ids[:n], s.ids[n]}
}

// between returns the part that is older than before and newer than after.
func (s span) between(before, after int64) span {
	ids := s.ids[sort.Search(len(s.ids), func(i int) bool { return s.ids[i] < before }):]
	ids = ids[:sort.Search(len(ids), func(i int) bool { return ids[i] <= after })]
	return span{ids, max(s.floor, after)}
}

// merge joins spans, as far down as all of them reach, and returns the newest n
// that are older than before.
func merge(before int64, n int, spans ...span) span {
	var out span
	for _, s := range spans {
		part := s.between(before, out.floor).first(n)
		out.ids, out.floor = append(out.ids, part.ids...), part.floor
	}
	slices.SortFunc(out.ids, newestFirst)
	out.ids = slices.Compact(out.ids)
	return out.between(before, out.floor).first(n)
}

// with returns the span with id in it, cut to n.
func (s span) with(id int64, n int) span {
	i, found := slices.BinarySearchFunc(s.ids, id, newestFirst)
	if found || id <= s.floor {
		return s
	}
	return span{slices.Concat(s.ids[:i], []int64{id}, s.ids[i:]), s.floor}.first(n)
}

func (s span) without(id int64) span {
	if i, found := slices.BinarySearchFunc(s.ids, id, newestFirst); found {
		s.ids = slices.Concat(s.ids[:i], s.ids[i+1:])
	}
	return s
}

func (s span) weight() int { return 300 + 8*cap(s.ids) }
