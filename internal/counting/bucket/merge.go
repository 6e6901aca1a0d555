package bucket

import (
	"math"
	"slices"
)

// Sum adds up copies of buckets in the process. Unlike a union in Redis it
// blocks nobody and trims nothing, so it adds no error to that of the buckets.
type Sum struct {
	index  map[string]int32
	totals []Total // Upper is kept relative to upper
	upper  int64   // of an item that no bucket lists
}

// NewSum returns an empty sum with room for about n items.
func NewSum(n int) *Sum {
	return &Sum{index: make(map[string]int32, n), totals: make([]Total, 0, n)}
}

// Add adds a bucket, whose counts enter scores with this weight.
func (s *Sum) Add(b *Bucket, weight float64) {
	s.upper = AddUpper(s.upper, b.Trim+b.Floor)
	for _, e := range b.Entries {
		i, known := s.index[e.Item]
		if !known {
			i = int32(len(s.totals))
			s.index[e.Item] = i
			s.totals = append(s.totals, Total{Item: e.Item})
		}
		t := &s.totals[i]
		lower, upper := e.bounds(&b.Head)
		t.Score += weight * float64(lower)
		t.Lower += lower
		t.Upper = AddUpper(t.Upper, upper)
	}
}

// bounds gives how far an entry's bounds lie above those of an unlisted item. A
// retraction can be counted first, but what it takes back is in the log before
// it, in the same minute: no true count is below 0.
func (e Entry) bounds(h *Head) (lower, upper int64) {
	if e.Score >= MaxCount { // It may have been rounded on the way here, and may be far more.
		return max(MaxCount/2-e.Offset-h.Debt, 0), math.MaxInt64
	}
	return max(e.Score-e.Offset-h.Debt, 0), max(e.Score, -h.Floor) - h.Trim
}

// Bounds returns what an item's true count in the bucket lies between.
func (b *Bucket) Bounds(item string) (lower, upper int64) {
	if e := b.Find(item); e != nil {
		lower, upper = e.bounds(&b.Head)
	}
	return lower, AddUpper(upper, b.Trim+b.Floor)
}

// AddUpper adds upper bounds, of which math.MaxInt64 is none at all.
func AddUpper(a, b int64) int64 {
	if a == math.MaxInt64 || b == math.MaxInt64 {
		return math.MaxInt64
	}
	return a + b
}

// Top ranks the first k items that surely have a count, passing over the hidden.
func (s *Sum) Top(k int, hidden map[string]bool) Ranking {
	r := Ranking{Unlisted: s.upper, UnlistedInexact: s.upper}
	leaveOut := func(t Total) {
		if r.Unlisted = max(r.Unlisted, t.Upper); t.Lower != t.Upper {
			r.UnlistedInexact = max(r.UnlistedInexact, t.Upper)
		}
	}
	// Candidates gather until there are 2k, and then the worse half goes.
	var cutoff *Total
	cut := func() {
		if slices.SortFunc(r.Totals, Compare); len(r.Totals) > k {
			for _, t := range r.Totals[k:] {
				leaveOut(t)
			}
			last := r.Totals[k-1]
			r.Totals, cutoff = r.Totals[:k], &last
		}
	}
	for _, t := range s.totals {
		t.Upper = AddUpper(t.Upper, s.upper)
		switch {
		case hidden[t.Item]:
		case t.Lower <= 0 || (cutoff != nil && Compare(t, *cutoff) > 0):
			leaveOut(t)
		default:
			if r.Totals = append(r.Totals, t); len(r.Totals) >= 2*k+64 {
				cut()
			}
		}
	}
	cut()
	return r
}
