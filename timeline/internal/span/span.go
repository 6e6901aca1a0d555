package span

import (
	"math"
	"slices"
	"sort"
)

// Top is above every id.
const Top = math.MaxInt64

// Span is an unbroken stretch of a list of tweets: every id in the list that is
// above Floor, newest first. A floor of 0 means that nothing older exists. A span
// may hold ids that do not belong, since tweets are checked when they are loaded.
//
// Spans are shared, so no method changes one.
type Span struct {
	IDs   []int64
	Floor int64
}

// Of sorts ids in place, and returns their span.
func Of(ids []int64, floor int64) Span {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	slices.Reverse(ids)
	return Span{ids, floor}
}

// First returns the newest n.
func (s Span) First(n int) Span {
	if len(s.IDs) <= n {
		return s
	}
	return Span{s.IDs[:n], s.IDs[n]}
}

// Between returns the part that is older than before and newer than after.
func (s Span) Between(before, after int64) Span {
	ids := s.IDs[sort.Search(len(s.IDs), func(i int) bool { return s.IDs[i] < before }):]
	ids = ids[:sort.Search(len(ids), func(i int) bool { return ids[i] <= after })]
	return Span{ids, max(s.Floor, after)}
}

// Has reports whether id is in the span.
func (s Span) Has(id int64) bool {
	i := sort.Search(len(s.IDs), func(i int) bool { return s.IDs[i] <= id })
	return i < len(s.IDs) && s.IDs[i] == id
}

// Without returns the span less the ids of gone.
func (s Span) Without(gone Span) Span {
	if len(gone.IDs) > 0 {
		s.IDs = slices.DeleteFunc(slices.Clone(s.IDs), gone.Has)
	}
	return s
}

// Merge joins spans, as far down as all of them reach, and returns the newest n
// ids that are older than before.
func Merge(before int64, n int, spans ...Span) Span {
	var merged Span
	for _, s := range spans {
		part := s.Between(before, merged.Floor).First(n)
		if len(merged.IDs) == 0 {
			merged = part
		} else if merged.Floor = part.Floor; len(part.IDs) > 0 {
			merged.IDs = Of(slices.Concat(merged.IDs, part.IDs), 0).IDs
		}
		merged = merged.Between(before, merged.Floor).First(n)
	}
	return merged
}
