package write

import (
	"context"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

var errBlocked = fault.Forbidden.New("one of the two users has blocked the other")

// Verb returns what a user does to make a relation of a kind.
func Verb(k store.Kind) string {
	return [...]string{store.Follows: "follow", store.Mutes: "mute", store.Blocks: "block"}[k]
}

// relation is a request to make a relation, or to end it.
type relation struct {
	store.Pair
	kind store.Kind
	on   bool

	refusal error
	stored  bool
}

// Relate makes a relation or ends it, and returns once that is durable.
func (w *Writer) Relate(ctx context.Context, k store.Kind, pair store.Pair, on bool) error {
	r := &relation{Pair: pair, kind: k, on: on}
	if err := w.submit(&request{ctx: ctx, relation: r}); err != nil {
		return err
	}
	return r.refusal
}

func (r *relation) expect(expected expectations) {
	n := int64(-1)
	if r.on {
		n = 1
	}
	expected.add(r.User, func(a *store.Account) { a.Related[r.kind] += n })
	expected.add(r.Target, func(a *store.Account) {
		if r.kind == store.Follows {
			a.Followers += n
		}
	})
}

func (t *txn) changeRelations(all []*relation) error {
	for k := store.Follows; k <= store.Blocks; k++ {
		var made []*relation
		var ended []store.Pair
		for _, r := range all {
			if r.kind == k && r.on {
				made = append(made, r)
			} else if r.kind == k {
				ended = append(ended, r.Pair)
			}
		}
		if err := t.unrelate(k, ended); err != nil {
			return err
		}
		if err := t.relate(k, made); err != nil {
			return err
		}
	}
	return nil
}

// existing returns those of pairs that are stored. It does not ask about a user
// who has no relation of that kind.
func (t *txn) existing(k store.Kind, pairs []store.Pair) (map[store.Pair]bool, error) {
	return t.Existing(t.ctx, k, slices.DeleteFunc(slices.Clone(pairs), func(p store.Pair) bool { return t.accounts[p.User].Related[k] == 0 }))
}

func bothWays(pairs []store.Pair) []store.Pair {
	both := make([]store.Pair, 0, 2*len(pairs))
	for _, p := range pairs {
		both = append(both, p, p.Reversed())
	}
	return both
}

// blocked returns the pairs with a block between them, either way.
func (t *txn) blocked(pairs []store.Pair) (map[store.Pair]bool, error) {
	found, err := t.existing(store.Blocks, bothWays(pairs))
	blocked := map[store.Pair]bool{}
	for p := range found {
		blocked[p], blocked[p.Reversed()] = true, true
	}
	return blocked, err
}

func (t *txn) relate(k store.Kind, requests []*relation) error {
	pairs := make([]store.Pair, len(requests))
	for i, r := range requests {
		pairs[i] = r.Pair
	}
	seen, err := t.existing(k, pairs)
	var blocked map[store.Pair]bool
	if err == nil && k == store.Follows {
		blocked, err = t.blocked(pairs)
	}
	if err != nil {
		return err
	}
	var fresh []store.Pair
	for _, r := range requests {
		switch r.refusal, r.stored = nil, false; {
		case seen[r.Pair]:
		case blocked[r.Pair]:
			r.refusal = errBlocked
		case t.accounts[r.User].Related[k] >= t.config.MaxFollows:
			r.refusal = fault.Invalid.New("user_id %q may %s at most %d users", r.User, Verb(k), t.config.MaxFollows)
		default:
			r.stored, seen[r.Pair], fresh = true, true, append(fresh, r.Pair)
			t.noteRelation(k, r.Pair, 1)
		}
	}
	if err := t.InsertRelations(t.ctx, k, fresh); err != nil || k != store.Blocks {
		return err
	}
	return t.unrelate(store.Follows, bothWays(fresh))
}

func (t *txn) unrelate(k store.Kind, pairs []store.Pair) error {
	found, err := t.existing(k, pairs)
	if err != nil {
		return err
	}
	var ended []store.Pair
	for p := range found {
		ended = append(ended, p)
		t.noteRelation(k, p, -1)
	}
	return t.DeleteRelations(t.ctx, k, ended)
}

// noteRelation counts a relation that came or went, and voids the cached
// timelines that it bears on.
func (t *txn) noteRelation(k store.Kind, p store.Pair, n int64) {
	t.accounts[p.User].Related[k] += n
	t.logRelated(p.User)
	switch k {
	case store.Follows:
		t.accounts[p.Target].Followers += n
	case store.Blocks:
		t.logRelated(p.Target)
	}
}

func (t *txn) logRelated(user string) {
	if a := t.accounts[user]; !a.related {
		a.related = true
		t.log(changelog.Change{Kind: changelog.Related, User: user})
	}
}
