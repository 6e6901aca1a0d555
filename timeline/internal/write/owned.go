package write

import (
	"cmp"
	"context"
)

// stepEntries bounds one transaction of an import of lists or followed hashtags, each row of which may need a query.
const stepEntries = 200

// withOwnerLocked runs a change to a user's lists or followed hashtags under that user's lock. It refuses a
// suspended user.
func (w *Writer) withOwnerLocked(ctx context.Context, user string, change func(*txn) error) error {
	return w.transactAlone(ctx, func(t *txn) error {
		if err := t.lockOwners(user); err != nil {
			return err
		}
		if err := t.checkActive(user); err != nil {
			return err
		}
		return change(t)
	})
}

// lockOwners starts a transaction on some users' lists or hashtags. A list's members are not locked: nothing of theirs changes.
func (t *txn) lockOwners(users ...string) error {
	plan := lockPlan{}
	plan.lock(users...)
	return cmp.Or(t.start(0), t.lock(plan))
}

// importOwned is importSteps for rows that each belong to one user. It locks those users before it calls apply.
func importOwned[Row any](ctx context.Context, w *Writer, rows []Row, owner func(Row) string, apply func(*txn, []Row) error, result func(Row) Result) ([]Result, error) {
	return importSteps(ctx, w, rows, stepEntries, func(t *txn, step []Row) error {
		owners := make([]string, len(step))
		for i, row := range step {
			owners[i] = owner(row)
		}
		if err := t.lockOwners(owners...); err != nil {
			return err
		}
		return apply(t, step)
	}, result)
}

// nameSets holds sets of names that a transaction adds to, each loaded when it is first needed.
type nameSets[Key comparable] struct {
	limit int
	load  func(Key) ([]string, error)
	sets  map[Key]map[string]bool
}

func newNameSets[Key comparable](limit int, load func(Key) ([]string, error)) nameSets[Key] {
	return nameSets[Key]{limit, load, map[Key]map[string]bool{}}
}

// add puts a name in a set, unless it is there already or the set is full.
func (s nameSets[Key]) add(key Key, name string) (added, full bool, err error) {
	if s.sets[key] == nil {
		names, err := s.load(key)
		if err != nil {
			return false, false, err
		}
		s.sets[key] = make(map[string]bool, len(names))
		for _, stored := range names {
			s.sets[key][stored] = true
		}
	}
	set := s.sets[key]
	if set[name] || len(set) >= s.limit {
		return false, !set[name], nil
	}
	set[name] = true
	return true, false, nil
}
