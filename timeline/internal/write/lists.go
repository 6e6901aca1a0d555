package write

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Listing is a request to make a list, or to put a user on one, which makes the list too.
type Listing struct {
	store.ListEntry
	result Result
}

// List makes a list, or puts a member on it.
func (w *Writer) List(ctx context.Context, l *Listing) error {
	if err := w.checkNewUsers(ctx, [2]namedUser{{"user_id", l.Owner}, {"member", l.Member}}); err != nil {
		return err
	}
	err := w.withOwnerLocked(ctx, l.Owner, func(t *txn) error { return t.addListings([]*Listing{l}) })
	return cmp.Or(err, l.result.Refusal)
}

// Unlist takes a member off a list or, without one, deletes the list.
func (w *Writer) Unlist(ctx context.Context, e store.ListEntry) error {
	return w.withOwnerLocked(ctx, e.Owner, func(t *txn) error { return t.unlist(e) })
}

// ImportListings stores lists and their members in steps. After an error, earlier steps stay stored.
func (w *Writer) ImportListings(ctx context.Context, listings []*Listing) ([]Result, error) {
	return importOwned(ctx, w, listings, func(l *Listing) string { return l.Owner }, (*txn).addListings, func(l *Listing) Result { return l.result })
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

// logListed logs an empty change for a change to a list. No cache holds lists, but the change keeps reads
// away from a replica until that has the new rows.
func (t *txn) logListed() { t.log(changelog.Change{Kind: changelog.Nothing}) }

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
		err = w.transactAlone(ctx, func(t *txn) error {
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
	return true, w.transactAlone(ctx, func(t *txn) error {
		t.logListed()
		return cmp.Or(t.lockOwners(owners...), t.DeleteListEntries(t.ctx, entries))
	})
}
