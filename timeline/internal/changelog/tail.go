package changelog

import (
	"iter"
	"slices"
)

// Tail holds the newest changes, indexed by user. It is not safe for concurrent use.
type Tail struct {
	keep    int
	start   int64 // entries[i] has the number start+1+i
	entries []entry
	latest  map[string]int64 // each user's last change
}

type entry struct {
	Change
	previous int64 // the same user's change before this one
	clock    int64
}

// NewTail returns a tail whose first change will follow start. It holds the
// last keep changes at least, and twice as many at most.
func NewTail(start int64, keep int) *Tail {
	return &Tail{keep: keep, start: start, latest: map[string]int64{}}
}

// Covers reports whether the tail holds every change after seq.
func (t *Tail) Covers(seq int64) bool { return seq >= t.start }

func (t *Tail) end() int64 { return t.start + int64(len(t.entries)) }

func (t *Tail) at(seq int64) *entry { return &t.entries[seq-t.start-1] }

// Append adds the next change, which was committed at clock.
func (t *Tail) Append(c Change, clock int64) {
	if len(t.entries) == 2*t.keep {
		for i, old := range t.entries[:t.keep] {
			if t.latest[old.User] == t.start+1+int64(i) {
				delete(t.latest, old.User)
			}
		}
		t.entries = slices.Delete(t.entries, 0, t.keep)
		t.start += int64(t.keep)
	}
	t.entries = append(t.entries, entry{c, t.latest[c.User], clock})
	t.latest[c.User] = t.end()
}

// ClockAfter returns the time of the first change after seq that the tail holds.
func (t *Tail) ClockAfter(seq int64) (clock int64, ok bool) {
	if seq = max(seq, t.start); seq >= t.end() {
		return 0, false
	}
	return t.at(seq + 1).clock, true
}

// After yields the changes after seq, in order.
func (t *Tail) After(seq int64) iter.Seq2[int64, Change] {
	return func(yield func(int64, Change) bool) {
		for n := max(seq, t.start); n < t.end() && yield(n+1, t.at(n+1).Change); n++ {
		}
	}
}

// By yields the changes after seq that name one of users, which must be sorted,
// in no set order. Its cost is bounded by the number of users plus what it yields.
func (t *Tail) By(users []string, seq int64) iter.Seq2[int64, Change] {
	return func(yield func(int64, Change) bool) {
		seq := max(seq, t.start)
		// A binary search costs about as much as four map lookups.
		if 4*(t.end()-seq) < int64(len(users)) {
			for n, c := range t.After(seq) {
				if _, found := slices.BinarySearch(users, c.User); found && !yield(n, c) {
					return
				}
			}
			return
		}
		for _, user := range users {
			for n := t.latest[user]; n > seq; n = t.at(n).previous {
				if !yield(n, t.at(n).Change) {
					return
				}
			}
		}
	}
}
