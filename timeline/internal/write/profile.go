package write

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

// ProfileChange is a request to change a user or a group. What is nil stays as it is.
type ProfileChange struct {
	Key string
	// Actor is who asks, or "" for the operator.
	Actor                            string
	Name, AvatarURL, Metadata, Owner *string
	Protected, Suspended             *bool

	// Created says that the account had no profile.
	Created bool
	// An imported change leaves a profile that exists alone.
	imported bool
	refusal  error
}

// SetProfile changes a user or a group. Who sees what changes at once. The trends are recounted in steps,
// which SetProfile takes itself, unless the account has so many tweets that RunJobs must finish them.
func (w *Writer) SetProfile(ctx context.Context, c *ProfileChange) error {
	if err := w.checkNewUsers(ctx, c.users()); err != nil {
		return err
	}
	if err := w.transactAlone(ctx, func(t *txn) error { return t.changeProfiles([]*ProfileChange{c}) }); err != nil || c.refusal != nil {
		return cmp.Or(err, c.refusal)
	}
	if c.Protected == nil && c.Suspended == nil {
		return nil
	}
	return w.beginJob(ctx, c.Key)
}

// DeleteGroup hides a group and its tweets at once, and then deletes them in steps.
func (w *Writer) DeleteGroup(ctx context.Context, actor, id string) error {
	return w.SetProfile(ctx, &ProfileChange{Key: store.GroupKey(id), Actor: actor, Suspended: new(true)})
}

func (t *txn) changeProfiles(changes []*ProfileChange) error {
	if err := t.start(0); err != nil {
		return err
	}
	plan, keys := lockPlan{}, make([]string, len(changes))
	for i, c := range changes {
		keys[i] = c.Key
		plan.lock(c.Key, c.Actor, *cmp.Or(c.Owner, new("")))
	}
	if err := t.lock(plan); err != nil {
		return err
	}
	profiles, err := t.Profiles(t.ctx, keys)
	if err != nil {
		return err
	}
	var relations []store.Relation
	for _, c := range changes {
		if owner := cmp.Or(*cmp.Or(c.Owner, new("")), c.Actor); owner != "" && store.IsGroup(c.Key) {
			relations = append(relations, store.Relation{Pair: store.Pair{User: owner, Target: c.Key}, Kind: store.Joins})
		}
	}
	g, err := t.loadGraph(relations)
	if err != nil {
		return err
	}
	saved, jobs := map[string]store.Profile{}, map[string]bool{}
	for _, c := range changes {
		a, p := t.accounts[c.Key], profiles[c.Key]
		p.Account = a.Account
		after := c.applyTo(p)
		c.Created, c.refusal = a.Version == 0, t.checkActive(c.Actor)
		if c.imported && !c.Created && after.Protected > p.Protected { // Passing over it in silence would publish the tweets that follow.
			c.refusal = fault.Conflict.New("the row is private, but its user or group exists and is public; an import does not change it")
		}
		if c.imported && !c.Created && after.Suspended > p.Suspended {
			c.refusal = fault.Conflict.New("the row is suspended, but its user exists and is not; an import does not change it")
		}
		if c.refusal != nil || (c.imported && !c.Created) {
			continue
		}
		if store.IsGroup(c.Key) {
			c.refusal = g.changeGroup(c, p, &after)
		}
		if c.refusal != nil || (after == p && !c.imported && (!c.Created || !store.IsGroup(c.Key))) {
			continue
		}
		if after.Protected != a.Protected || after.Suspended != a.Suspended {
			jobs[c.Key] = true
		}
		t.setFlags(c.Key, after.Protected, after.Suspended, 1+rand.Int64N(1<<40))
		profiles[c.Key], saved[c.Key] = after, after
	}
	if err := t.StartJobs(t.ctx, slices.Collect(maps.Keys(jobs))); err != nil {
		return err
	}
	if err := t.SaveDescriptions(t.ctx, slices.Collect(maps.Values(saved))); err != nil {
		return err
	}
	return g.save()
}

func (c *ProfileChange) applyTo(p store.Profile) store.Profile {
	p.Name, p.AvatarURL, p.Metadata = *cmp.Or(c.Name, &p.Name), *cmp.Or(c.AvatarURL, &p.AvatarURL), *cmp.Or(c.Metadata, &p.Metadata)
	p.Owner = *cmp.Or(c.Owner, &p.Owner)
	if c.Protected != nil {
		p.Protected = store.Bit(*c.Protected)
	}
	if c.Suspended != nil {
		p.Suspended = store.Bit(*c.Suspended)
	}
	return p
}

// setFlags changes a locked account, and tells the caches.
func (t *txn) setFlags(key string, protected, suspended, version int64) {
	a := t.accounts[key]
	if suspended != a.Suspended { // Cached timelines leave out those who are suspended.
		t.logRewritten(key)
	}
	a.Protected, a.Suspended, a.Version = protected, suspended, version
	t.log(changelog.Change{Kind: changelog.Profiled, User: key})
}

// changeGroup returns the reason why a group may not change from before to after. If the change is allowed,
// it makes the group's owner a member.
func (g *graph) changeGroup(c *ProfileChange, before store.Profile, after *store.Profile) error {
	id, _ := store.GroupID(c.Key)
	if c.Created && c.Owner == nil {
		after.Owner = c.Actor
	}
	owner := store.Pair{User: after.Owner, Target: c.Key}
	switch deleting := c.Suspended != nil; {
	case deleting && (c.Created || before.Suspended != 0):
		return check.NoGroup(id)
	case before.Suspended != 0:
		return fault.Conflict.New("the group %q is still being deleted", id)
	case c.Actor != "" && c.Created && after.Owner != c.Actor:
		return fault.Forbidden.New("owner: a user's new group is that user's own")
	case c.Actor != "" && !c.Created && before.Owner != c.Actor:
		return fault.Forbidden.New("only the owner of %q changes or deletes it", id)
	case before.Protected > after.Protected:
		return fault.Conflict.New("private: a private group never becomes public")
	case after.Owner == before.Owner || after.Owner == "" || g.has(store.Joins, owner):
		return nil
	case c.Actor != "" && !c.Created:
		return fault.Invalid.New("owner: %q is not a member of %q", after.Owner, id)
	}
	err := g.t.checkRoom(store.Joins, owner)
	if err == nil {
		g.set(store.Joins, owner, true, false)
	}
	return err
}
