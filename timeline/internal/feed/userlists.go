package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// ListsOf returns a page of the names of a user's lists.
func (f *Feeds) ListsOf(ctx context.Context, user string, q Query) (NamePage, error) {
	return f.ownNames(ctx, user, store.OwnsList, q)
}

// ownNames returns a page of the targets of a user's relations, of a kind whose targets are not accounts.
func (f *Feeds) ownNames(ctx context.Context, user string, k store.Kind, q Query) (NamePage, error) {
	return nameList(q, func(after string, n int) ([]string, error) { return f.DB.Targets(ctx, user, k, after, n) },
		func(names []string) ([]*string, error) { return f.filterUsers(ctx, "", names) })
}

// findList refuses a list that does not exist.
func (f *Feeds) findList(ctx context.Context, owner, name string) error {
	if err := check.ListName(name); err != nil {
		return err
	}
	list := store.Relation{Pair: store.Pair{User: owner, Target: name}, Kind: store.OwnsList}
	existing, err := f.existing(ctx, []store.Relation{list})
	if !existing[list] {
		return cmp.Or(err, fault.NotFound.New("%q has no list %q", owner, name))
	}
	return nil
}

// ListMembers returns a page of those members of a list whom its owner may know of.
func (f *Feeds) ListMembers(ctx context.Context, owner, name string, q Query) (NamePage, error) {
	if err := f.findList(ctx, owner, name); err != nil {
		return NamePage{}, err
	}
	return nameList(q, func(after string, n int) ([]string, error) { return f.DB.ListMembers(ctx, owner, name, after, n) },
		func(users []string) ([]*string, error) { return f.filterUsers(ctx, owner, users) })
}

// ListTweets returns a page of those tweets and retweets of a list's members that its owner sees.
// A reply is there only if it answers a member or the owner.
func (f *Feeds) ListTweets(ctx context.Context, owner, name string, q Query) (Page, error) {
	w, err := newWalk(q)
	if err != nil {
		return Page{}, err
	}
	head, err := f.Log.Refresh(ctx)
	if err == nil {
		err = f.findList(ctx, owner, name)
	}
	if err != nil {
		return Page{}, err
	}
	w.begin(head)
	loaded, db := 0, f.DB.AsOf(head)
	circle, sources, filter, err := f.listSources(ctx, db, owner, name)
	if err != nil {
		return Page{}, err
	}
	return f.fill(ctx, w, feedSpec{
		viewer: &Viewer{ID: owner, Mutes: true, Circle: circle},
		source: func(n int) (span.Span, error) {
			loaded += n
			return db.Newest(ctx, sources, filter, w.Before, w.after, n)
		},
		spent: func() bool { return loaded >= maxSkipped },
	})
}

// listSources returns the owner's circle, and the members of a list who are not hidden from the owner. The filter
// would leave out the tweets of those who are, but only after loading them all.
func (f *Feeds) listSources(ctx context.Context, db store.Queries, owner, name string) (circle *privacy.Circle, sources []string, filter store.HomeFilter, err error) {
	others, err := db.Circle(ctx, owner)
	if err != nil {
		return nil, nil, filter, err
	}
	members, err := db.ListMembers(ctx, owner, name, "", check.MaxListMembers)
	if err != nil {
		return nil, nil, filter, err
	}
	accounts, err := f.Accounts.Get(ctx, members)
	circle = new(privacy.NewCircle(owner, others))
	for _, a := range accounts {
		if circle.Sees(a.Gate(), nil) && !circle.Mutes(a.Hash) {
			sources = append(sources, a.Key)
		}
	}
	return circle, sources, store.HomeFilter{Included: append([]string{owner}, sources...), Hidden: slices.Concat(others[store.Mutes], others[store.Blocks])}, err
}
