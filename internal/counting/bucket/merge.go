package bucket

import (
	"math"
	"slices"
)

// Merge returns the first k items of some copies of buckets, leaving out the hidden items. weights has
// one for each bucket, or is nil to weigh all alike. Merge does the arithmetic of the script topk_rank
// in the same order, so that both break ties alike.
func Merge(buckets []*Bucket, weights []float64, k int, hidden map[string]bool) Ranking {
	totals, absent := addUp(buckets, weights)
	r := Ranking{Unlisted: absent.Upper}
	doubt := absent.Upper // the most that an unlisted item can have, if its count is uncertain
	leaveOut := func(t Total) {
		if r.Unlisted = max(r.Unlisted, t.Upper); t.Lower != t.Upper {
			doubt = max(doubt, t.Upper)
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
	for _, t := range totals {
		t.Score, t.Lower, t.Upper = t.Score+absent.Score, t.Lower+absent.Lower, AddUpper(t.Upper, absent.Upper)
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

	tight := !slices.ContainsFunc(r.Totals, func(t Total) bool { return t.Lower != t.Upper })
	switch r.Exact = tight && doubt == 0; {
	case weights != nil:
		r.Unlisted, r.Exact = 0, r.Exact && !slices.ContainsFunc(buckets, func(b *Bucket) bool { return !b.Exact() })
	case tight && len(r.Totals) == k:
		// An unlisted item that tied might belong before the last, unless an exact count chose them.
		last := r.Totals[k-1].Lower
		r.Exact = last > doubt || (last == doubt && len(buckets) == 1 && buckets[0].Corrected)
	}
	return r
}

// addUp returns as absent the total of an item that no bucket lists. For each item that some bucket
// lists, totals has how far its score and bounds lie above those of absent.
func addUp(buckets []*Bucket, weights []float64) (totals []Total, absent Total) {
	members := 0
	for _, b := range buckets {
		members += len(b.Entries)
	}
	index := make(map[string]int32, members/8)
	for i, b := range buckets {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		// The conversions keep a multiplication and an addition from fusing into one rounding.
		lower, upper := b.absent()
		absent.Score, absent.Lower, absent.Upper = absent.Score+float64(weight*float64(lower)), absent.Lower+lower, AddUpper(absent.Upper, upper)
		for _, e := range b.Entries {
			at, known := index[e.Item]
			if !known {
				at, totals = int32(len(totals)), append(totals, Total{Item: e.Item})
				index[e.Item] = at
			}
			t := &totals[at]
			lower, upper := e.aboveAbsent(&b.Head)
			t.Score, t.Lower, t.Upper = t.Score+float64(weight*float64(lower)), t.Lower+lower, AddUpper(t.Upper, upper)
		}
	}
	return totals, absent
}

// absent gives the bounds of an item that the bucket does not list. A count in one bucket
// can be below 0, since a retraction may be stamped later than what it takes back.
func (h *Head) absent() (lower, upper int64) { return -h.Owed - h.Debt, h.Trim + h.Floor }

// aboveAbsent gives how far an entry's bounds lie above those of an unlisted item.
func (e Entry) aboveAbsent(h *Head) (lower, upper int64) {
	if e.Score >= MaxCount { // It may have been rounded on the way here, and may be far more.
		return MaxCount/2 - e.Offset + h.Owed, math.MaxInt64
	}
	return e.Score - e.Offset + h.Owed, e.Score - h.Trim
}

// Bounds returns what an item's true count in the bucket lies between.
func (b *Bucket) Bounds(item string) (lower, upper int64) {
	lower, upper = b.absent()
	if e := b.Find(item); e != nil {
		more, most := e.aboveAbsent(&b.Head)
		return lower + more, AddUpper(upper, most)
	}
	return lower, upper
}

// AddUpper adds two upper bounds. math.MaxInt64 means that there is no bound, and so stays as it is.
func AddUpper(a, b int64) int64 {
	if a == math.MaxInt64 || b == math.MaxInt64 {
		return math.MaxInt64
	}
	return a + b
}
