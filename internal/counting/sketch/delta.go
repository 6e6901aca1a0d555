package sketch

import (
	"cmp"
	"slices"
)

// Delta is what a summary has not yet sent. Over all the deltas of a summary, an item's true sum is at
// least the sum of its increments less that of the Debt fields, and at most the sum of its increments
// plus that of the Floor fields.
type Delta struct {
	// Entries have Unsent as their increment. An item may come twice, and there
	// are at most twice the summary's capacity.
	Entries []*Entry
	// Floor is how far the summary's floor has risen since the last delta.
	Floor int64
	// Debt is the largest retraction of one item that Entries had no room for.
	Debt int64
}

// Delta returns what is unsent, valid until the summary next changes.
func (s *Summary) Delta() Delta {
	d := Delta{Floor: s.floor - s.sentFloor}
	for item, n := range s.retracted {
		d.Entries = append(d.Entries, &Entry{Item: []byte(item), Unsent: n})
	}
	if len(d.Entries) > s.capacity {
		slices.SortFunc(d.Entries, func(a, b *Entry) int { return cmp.Compare(a.Unsent, b.Unsent) })
		d.Entries, d.Debt = d.Entries[:s.capacity], -d.Entries[s.capacity].Unsent
	}
	for i := range s.entries {
		if e := &s.entries[i]; e.Unsent != 0 || (e.Detail != nil && e.Detail.unsent) {
			d.Entries = append(d.Entries, e)
		}
	}
	return d
}

// Sent records that the last Delta has been delivered.
func (s *Summary) Sent() {
	s.sentFloor, s.retracted = s.floor, nil
	for i := range s.entries {
		e := &s.entries[i]
		if e.Unsent = 0; e.Detail != nil && e.Detail.unsent {
			s.detailSent(e)
		}
	}
}
