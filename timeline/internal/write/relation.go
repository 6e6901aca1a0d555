package write

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// These bound a user's groups, and a group's members.
const (
	maxMemberships = 1000
	maxMembers     = 1_000_000
)

var errBlocked = fault.Forbidden.New("one of the two users has blocked the other")

// Verb returns what a user does to make a relation of a kind.
func Verb(k store.Kind) string {
	return [...]string{store.Follows: "follow", store.Mutes: "mute", store.Blocks: "block", store.Requests: "ask to follow", store.Joins: "join"}[k]
}

// Link is a request to make a relation, or to end it.
type Link struct {
	store.Relation
	On bool
	// Actor is who asks, or "" for the operator. A follow that its target asks for
	// is the acceptance of a request.
	Actor string
	// Pending says that the outcome is a request to follow.
	Pending bool

	// imported links notify nobody, and need no acceptance. A forced one may take a
	// member, even the owner, from a group that is being deleted.
	imported, forced bool
	refusal          error
	stored           bool
}

// Relate carries out a link, and returns once that is durable.
func (w *Writer) Relate(ctx context.Context, l *Link) error {
	if err := w.checkNewUsers(ctx, l.users()); err != nil {
		return err
	}
	if err := w.submit(w.tweets, &request{ctx: ctx, link: l}); err != nil {
		return err
	}
	return l.refusal
}

func (l *Link) planLocks(plan lockPlan) {
	n := 2*store.Bit(l.On) - 1
	plan.add(l.User, func(a *store.Account) { a.Related[l.Kind] += n })
	plan.add(l.Target, func(a *store.Account) {
		if l.Kind == store.Follows || l.Kind == store.Joins {
			a.Followers += n
		}
	})
	plan.lock(l.Actor)
}

// bearsOn returns the relations that the link may depend on or change.
func (l *Link) bearsOn() []store.Relation {
	switch l.Kind {
	case store.Follows, store.Requests:
		return append(bothWays(store.Blocks, l.Pair), store.Relation{Pair: l.Pair, Kind: store.Follows}, store.Relation{Pair: l.Pair, Kind: store.Requests})
	case store.Blocks:
		return slices.Concat(bothWays(store.Follows, l.Pair), bothWays(store.Requests, l.Pair), []store.Relation{l.Relation})
	case store.Joins:
		if l.Actor != "" {
			return append(bothWays(store.Blocks, store.Pair{User: l.Actor, Target: l.User}), l.Relation)
		}
	}
	return []store.Relation{l.Relation}
}

// changeRelations gives each link its outcome, in order.
func (t *txn) changeRelations(links []*Link) error {
	var relations []store.Relation
	var keys []string
	for _, l := range links {
		if relations = append(relations, l.bearsOn()...); l.Kind == store.Joins {
			keys = append(keys, l.Target)
		}
	}
	g, err := t.loadGraph(relations)
	if err != nil {
		return err
	}
	groups, err := t.Profiles(t.ctx, keys)
	if err != nil {
		return err
	}
	for _, l := range links {
		l.Pending, l.stored = false, false
		if l.refusal = t.checkActive(l.Actor); l.refusal == nil && l.Kind == store.Joins {
			l.refusal = g.checkMembership(l, groups[l.Target].Owner)
		}
		switch {
		case l.refusal != nil:
		case l.On:
			l.refusal = g.relate(l)
		default:
			if g.set(l.Kind, l.Pair, false, false); l.Kind == store.Follows {
				g.set(store.Requests, l.Pair, false, false)
			}
		}
	}
	return g.save()
}

// relate makes a link's relation, or returns the reason why it may not be made.
func (g *graph) relate(l *Link) error {
	k := l.Kind
	if k == store.Follows || k == store.Requests {
		switch {
		case g.has(store.Follows, l.Pair):
			return nil
		case l.Actor == l.Target && !g.has(store.Requests, l.Pair):
			return fault.NotFound.New("%q has not asked to follow %q", l.User, l.Target)
		case g.blocked(l.Pair):
			return errBlocked
		case l.Actor == l.User && g.t.accounts[l.Target].Protected != 0:
			k, l.Pending = store.Requests, true
		}
	}
	if g.has(k, l.Pair) {
		return nil
	}
	if err := g.t.checkRoom(k, l.Pair); err != nil {
		return err
	}
	l.stored = true
	switch g.set(k, l.Pair, true, l.imported); k {
	case store.Follows:
		g.set(store.Requests, l.Pair, false, false)
	case store.Blocks:
		for _, r := range slices.Concat(bothWays(store.Follows, l.Pair), bothWays(store.Requests, l.Pair)) {
			g.set(r.Kind, r.Pair, false, false)
		}
	}
	return nil
}

func (t *txn) checkRoom(k store.Kind, p store.Pair) error {
	switch n := t.accounts[p.User].Related[k]; {
	case k != store.Joins && n >= t.config.MaxFollows:
		return fault.Invalid.New("user_id %q may %s at most %d users", p.User, Verb(k), t.config.MaxFollows)
	case k == store.Joins && n >= maxMemberships:
		return fault.Invalid.New("user_id %q may be in at most %d groups", p.User, maxMemberships)
	case k == store.Joins && t.accounts[p.Target].Followers >= maxMembers:
		return fault.Invalid.New("a group may have at most %d members", maxMembers)
	}
	return nil
}

// checkMembership returns the reason why a user may not be added to a group or taken out of it, or nil.
func (g *graph) checkMembership(l *Link, owner string) error {
	id, _ := store.GroupID(l.Target)
	group, manages := g.t.accounts[l.Target], l.Actor == "" || l.Actor == owner
	switch {
	case l.forced && !group.isOpenGroup():
		return nil
	case !group.isOpenGroup():
		return check.NoGroup(id)
	case !manages && l.Actor != l.User:
		return fault.Forbidden.New("only the owner of %q adds or removes others", id)
	case !l.On && l.User == owner:
		return fault.Conflict.New("%q owns %q: give the group another owner first, or delete it", owner, id)
	case !l.On || g.has(store.Joins, l.Pair):
		return nil
	case !manages && group.Protected != 0:
		return fault.Forbidden.New("%q is private: only its owner adds members", id)
	case g.blocked(store.Pair{User: l.Actor, Target: l.User}):
		return errBlocked
	}
	return nil
}
