package changelog

import (
	"iter"
	"slices"
)

// Entry is a change in its place in the log.
type Entry struct {
	Change
	Seq int64
	// Hash is the key under which the tail indexes the change. For most kinds it is the hash of User.
	Hash UserHash
	// At is the time of the commit, in Unix milliseconds.
	At int64

	previous int64 // the number of the same user's change before this one
}

// Tail holds the newest changes, indexed by user. It is not safe for concurrent use.
type Tail struct {
	keep    int
	start   int64 // entries[i] has the number start+1+i
	entries []Entry
	latest  map[UserHash]int64 // each user's last change
}

// newTail returns a tail whose first change will follow start. It holds the
// last keep changes at least, and twice as many at most.
func newTail(start int64, keep int) *Tail {
	return &Tail{keep: keep, start: start, latest: map[UserHash]int64{}}
}

func (t *Tail) end() int64 { return t.start + int64(len(t.entries)) }

func (t *Tail) at(seq int64) *Entry { return &t.entries[seq-t.start-1] }

// append adds the next change.
func (t *Tail) append(e Entry) {
	if len(t.entries) == 2*t.keep {
		for _, old := range t.entries[:t.keep] {
			if t.latest[old.Hash] == old.Seq {
				delete(t.latest, old.Hash)
			}
		}
		t.entries = slices.Delete(t.entries, 0, t.keep)
		t.start += int64(t.keep)
	}
	e.previous, t.latest[e.Hash] = t.latest[e.Hash], e.Seq
	t.entries = append(t.entries, e)
}

// After returns the changes after seq, in order. They must not be changed or kept.
func (t *Tail) After(seq int64) []Entry {
	return t.entries[min(max(seq, t.start), t.end())-t.start:]
}

// By yields the changes after seq that name one of users, in no set order. Its
// cost is bounded by the number of users plus what it yields.
func (t *Tail) By(users UserSet, seq int64) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		// Look the changes up among the users, or the users among the changes:
		// whichever makes fewer lookups.
		if entries := t.After(seq); len(entries) < users.Len() {
			for i := range entries {
				if users.Has(entries[i].Hash) && !yield(&entries[i]) {
					return
				}
			}
			return
		}
		for user := range users.all() {
			for n := t.latest[user]; n > max(seq, t.start); n = t.at(n).previous {
				if !yield(t.at(n)) {
					return
				}
			}
		}
	}
}
