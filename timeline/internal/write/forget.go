package write

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// releaseDependents takes an erased user out of the ancestry of others' replies, and removes
// the user's profile. A reply that only the user's followers could see is left to its own author.
//
// A new reply copies the ancestry of its parent, and can do so behind a pass that has yet to reach
// that parent. So the profile and the dependents stay until a whole pass has found nothing.
func (w *Writer) releaseDependents(ctx context.Context, user string) (found bool, err error) {
	accounts, err := w.db.Accounts(ctx, []string{user})
	if err != nil {
		return false, err
	}
	err = w.eachDependents(ctx, user, func(next span.Span) error {
		return w.withAuthorsLocked(ctx, next.IDs, func(t *txn, tweets []*store.Tweet) error {
			changed, err := t.forgetAncestor(tweets, user, accounts[user].Protected != 0)
			found = found || changed
			return err
		})
	})
	if err != nil || found {
		return found, err
	}
	if accounts[user].Version != 0 {
		err = w.transactAlone(ctx, func(t *txn) error {
			if err := cmp.Or(t.start(0), t.lock(lockPlan{user: {}})); err != nil {
				return err
			}
			t.setFlags(user, 0, 0, 0)
			return cmp.Or(t.DeleteDescription(t.ctx, user), t.StartJobs(t.ctx, []string{user}))
		})
	}
	if err == nil {
		_, err = w.runJob(ctx, user, math.MaxInt)
	}
	if err != nil {
		return false, err
	}
	return false, w.eachDependents(ctx, user, func(next span.Span) error {
		return w.transactAlone(ctx, func(t *txn) error { return t.DeleteDependents(t.ctx, user, next.Floor) })
	})
}

func (w *Writer) eachDependents(ctx context.Context, keeper string, visit func(span.Span) error) error {
	for below := int64(span.Top); below > 1; {
		next, err := w.db.Dependents(ctx, keeper, below, DeleteStep)
		if err == nil && len(next.IDs) > 0 {
			err = visit(next)
		}
		if err != nil {
			return err
		}
		below = next.Floor + 1
	}
	return nil
}

func (t *txn) forgetAncestor(tweets []*store.Tweet, user string, protected bool) (changed bool, err error) {
	for _, tweet := range tweets {
		gates := tweet.Ancestors()
		i := slices.IndexFunc(gates, func(g store.Gate) bool { return g.Keeper == user })
		if i < 0 {
			continue
		}
		gates[i] = store.Gate{Keeper: store.Nobody, FollowersOnly: gates[i].FollowersOnly || protected}
		tweet.SetAncestors(gates)
		t.log(changelog.Change{Kind: changelog.Altered, Tweet: tweet.ID})
		if err := t.SaveAncestry(t.ctx, tweet); err != nil {
			return false, err
		}
		changed = true
	}
	return changed, nil
}

// unmarkAll takes back some of a user's likes and bookmarks.
func (w *Writer) unmarkAll(ctx context.Context, user string) (found bool, err error) {
	marks, err := w.db.MarksAfter(ctx, store.MarkKey{User: user}, DeleteStep)
	var g commitGroup
	for _, m := range marks {
		if m.User == user {
			g.markings = append(g.markings, &Marking{Mark: m, Target: Target{Reference: store.Reference{ID: m.Tweet}}, unchecked: true})
		}
	}
	if err != nil || len(g.markings) == 0 {
		return false, err
	}
	return true, w.transactAlone(ctx, g.apply)
}

// purge removes some of the marks on deleted tweets, and once none is left, the tweets.
func (t *txn) purge(tweets []*store.Tweet) error {
	tweets = slices.DeleteFunc(tweets, (*store.Tweet).Live) // Another erasure has finished, and an import has brought them back.
	ids := store.TweetIDs(tweets)
	if _, err := t.LockMarkCounts(t.ctx, ids); err != nil {
		return err
	}
	marks, err := t.MarksOn(t.ctx, ids, stepMarks)
	if err = cmp.Or(err, t.DeleteMarks(t.ctx, marks)); err != nil || len(marks) == stepMarks {
		return err
	}
	none := make([]store.MarkCounts, len(ids))
	for i, id := range ids {
		none[i].Tweet = id
		t.log(changelog.Change{Kind: changelog.Altered, Tweet: id})
	}
	return cmp.Or(t.SaveMarkCounts(t.ctx, none), t.Purge(t.ctx, tweets))
}

// disown leaves a user's groups without an owner.
func (w *Writer) disown(ctx context.Context, user string) (found bool, err error) {
	keys, err := w.db.Targets(ctx, user, store.Joins, "", maxMemberships)
	if err != nil {
		return false, err
	}
	groups, err := w.db.Profiles(ctx, keys)
	for key, g := range groups {
		if g.Owner == user && err == nil { // This is refused only for a group that is being deleted.
			err = w.transactAlone(ctx, func(t *txn) error { return t.changeProfiles([]*ProfileChange{{Key: key, Owner: new("")}}) })
		}
	}
	return false, err
}
