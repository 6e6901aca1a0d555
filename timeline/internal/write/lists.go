package write

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// stepEntries bounds one transaction of an import of lists or followed hashtags, each row of which may need a query.
const stepEntries = 200

// Listing is a request to make a list, or to put a user on one, which makes the list too.
type Listing struct {
	store.ListEntry
	result Result
}

// changeOwn runs a change to a user's lists or hashtags under that user's lock, unless the user is suspended.
func (w *Writer) changeOwn(ctx context.Context, user string, change func(*txn) error) error {
	return w.alone(ctx, func(t *txn) error {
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
	expected := expectations{}
	expected.lock(users...)
	return cmp.Or(t.start(0), t.lock(expected))
}

// List carries out a listing.
func (w *Writer) List(ctx context.Context, l *Listing) error {
	if err := w.checkNewUsers(ctx, [2]namedUser{{"user_id", l.Owner}, {"member", l.Member}}); err != nil {
		return err
	}
	err := w.changeOwn(ctx, l.Owner, func(t *txn) error { return t.addListings([]*Listing{l}) })
	return cmp.Or(err, l.result.Refusal)
}

// Unlist takes a member off a list or, without one, deletes the list.
func (w *Writer) Unlist(ctx context.Context, e store.ListEntry) error {
	return w.changeOwn(ctx, e.Owner, func(t *txn) error { return t.unlist(e) })
}

// ImportListings is ImportPosts for lists.
func (w *Writer) ImportListings(ctx context.Context, listings []*Listing) ([]Result, error) {
	return importSteps(ctx, w, listings, stepEntries, func(t *txn, step []*Listing) error {
		owners := make([]string, len(step))
		for i, l := range step {
			owners[i] = l.Owner
		}
		if err := t.lockOwners(owners...); err != nil {
			return err
		}
		return t.addListings(step)
	}, func(l *Listing) Result { return l.result })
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

// addListings gives each listing its result, in order. The owners must be locked.
func (t *txn) addListings(listings []*Listing) error {
	lists := newNameSets(check.MaxLists, func(owner string) ([]string, error) {
		return t.Targets(t.ctx, owner, store.OwnsList, "", check.MaxLists)
	})
	members := newNameSets(check.MaxListMembers, func(list store.ListEntry) ([]string, error) {
		return t.ListMembers(t.ctx, list.Owner, list.Name, "", check.MaxListMembers)
	})
	var fresh []store.ListEntry
	for _, l := range listings {
		list := store.ListEntry{Owner: l.Owner, Name: l.Name}
		added, full, err := lists.add(l.Owner, l.Name)
		if l.result = (Result{Stored: added}); added {
			fresh = append(fresh, list)
		}
		if full {
			l.result.Refusal = fault.Invalid.New("user_id %q may have at most %d lists", l.Owner, check.MaxLists)
		} else if l.Member != "" && err == nil {
			if l.result.Stored, full, err = members.add(list, l.Member); full {
				l.result.Refusal = fault.Invalid.New("list %q may have at most %d members", l.Name, check.MaxListMembers)
			} else if l.result.Stored {
				fresh = append(fresh, l.ListEntry)
			}
		}
		if err != nil {
			return err
		}
	}
	if len(fresh) > 0 {
		t.logListed()
	}
	return t.InsertListEntries(t.ctx, fresh)
}

// logListed takes up a number in the log, so that a replica is not read until it has the change. No cache holds a list.
func (t *txn) logListed() { t.log(changelog.Change{}) }

func (t *txn) unlist(e store.ListEntry) error {
	entries := []store.ListEntry{e}
	if e.Member == "" {
		members, err := t.ListMembers(t.ctx, e.Owner, e.Name, "", check.MaxListMembers)
		if err != nil {
			return err
		}
		for _, e.Member = range members {
			entries = append(entries, e)
		}
	}
	t.logListed()
	return t.DeleteListEntries(t.ctx, entries)
}

// deleteLists deletes a user's lists, each in a transaction of its own.
func (w *Writer) deleteLists(ctx context.Context, user string) (found bool, err error) {
	names, err := w.db.Targets(ctx, user, store.OwnsList, "", check.MaxLists)
	for i := 0; i < len(names) && err == nil; i++ {
		err = w.alone(ctx, func(t *txn) error {
			return cmp.Or(t.lockOwners(user), t.unlist(store.ListEntry{Owner: user, Name: names[i]}))
		})
	}
	return len(names) > 0, err
}

// leaveLists takes a user off some of the lists of others.
func (w *Writer) leaveLists(ctx context.Context, user string) (found bool, err error) {
	entries, err := w.db.ListEntriesOf(ctx, user, DeleteStep)
	if err != nil || len(entries) == 0 {
		return false, err
	}
	owners := make([]string, len(entries))
	for i, e := range entries {
		owners[i] = e.Owner
	}
	return true, w.alone(ctx, func(t *txn) error {
		t.logListed()
		return cmp.Or(t.lockOwners(owners...), t.DeleteListEntries(t.ctx, entries))
	})
}
