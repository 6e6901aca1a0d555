package importer

import (
	"maps"
	"slices"
)

// These are the states of a row that other rows can refer to. A table's tweet without parents has the state
// 0, since it is sent in an earlier pass than any row that refers to it.
const (
	unsent = 1 + iota
	sent
	deleted
)

// threads sends each reply, quote and retweet after its parents, however deep the thread, and holds back the
// rows that the files delete. The prescan marks every row that has parents as unsent. In the last pass, a row
// waits in memory for as long as one of its parents is unsent.
type threads struct {
	states  diskTable
	waiting map[string][]line // by the parent
	sender  *sender
}

// raiseState sets a row's state, unless it already has a higher one, and returns the state before. With the state
// 0 it only reads.
func (t *threads) raiseState(id string, state uint32) (uint32, error) {
	if id == "" {
		return 0, nil
	}
	return t.states.update(id, func(old uint32) uint32 { return max(old, state) })
}

// expect marks a row that has parents as unsent, or marks the row that it deletes as deleted.
func (t *threads) expect(l line) (err error) {
	if l.deletes != "" {
		_, err = t.raiseState(l.deletes, deleted)
	} else if len(l.parents) > 0 && l.err == nil {
		_, err = t.raiseState(l.self, unsent)
	}
	return err
}

// skipDeletedOrSent leaves out an adapted row that another record deletes, or that is a copy of one that has been sent.
func (t *threads) skipDeletedOrSent(l *line) error {
	if l.deletes != "" { // A pipe has no prescan.
		return t.expect(*l)
	} else if l.err != nil || !l.adapted {
		return nil //nolint:nilerr // The row's error is for the summary.
	}
	reached := uint32(sent)
	if len(l.parents) > 0 { // It may have to wait.
		reached = 0
	}
	state, err := t.raiseState(l.self, reached)
	if state == deleted && !l.embedded {
		l.err = Deleted
	} else if state >= sent {
		l.err = uncounted
	}
	return err
}

// add sends a row, or makes it wait if a parent is unsent. After a row is sent, so are the rows that waited
// only for it.
func (t *threads) add(l line) error {
	if l.err != nil || len(l.parents) == 0 {
		return t.sender.add(l)
	}
rows:
	for ready := []line{l}; len(ready) > 0; {
		l, ready = ready[0], ready[1:]
		for _, parent := range l.parents {
			if state, err := t.raiseState(parent, 0); err != nil {
				return err
			} else if state == unsent {
				l.json = slices.Clone(l.json)
				t.waiting[parent] = append(t.waiting[parent], l)
				continue rows
			}
		}
		if state, err := t.raiseState(l.self, sent); err != nil {
			return err
		} else if state == sent && l.adapted {
			l.err = uncounted
		}
		if err := t.sender.add(l); err != nil {
			return err
		}
		ready = append(ready, t.waiting[l.self]...)
		delete(t.waiting, l.self)
	}
	return nil
}

// finish sends the rows that still wait, because they refer to each other in a cycle. The server decides what
// becomes of them.
func (t *threads) finish() error {
	for _, parent := range slices.Sorted(maps.Keys(t.waiting)) {
		for _, l := range t.waiting[parent] {
			if err := t.sender.add(l); err != nil {
				return err
			}
		}
	}
	return t.sender.flush()
}
