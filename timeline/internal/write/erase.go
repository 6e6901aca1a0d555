package write

import (
	"cmp"
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/span"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Erase removes a user's tweets, deleted ones too, the user's marks, profile, lists, followed
// hashtags and notifications, and all relations to and from the user. After an error, calling it again finishes the work.
func (w *Writer) Erase(ctx context.Context, user string) error {
	// Each step reports whether it found anything to do. Any that did starts the
	// list again, since the user may still be writing.
	steps := []func(context.Context, string) (bool, error){
		w.deleteOwn, w.purgeDeleted, w.unmarkAll, w.releaseDependents, w.disown, w.endRelations,
		w.deleteLists, w.leaveLists, w.unfollowAllTags, w.closeAccount,
	}
	for next := 0; next < len(steps); {
		found, err := steps[next](ctx, user)
		if err != nil {
			return err
		}
		if next++; found {
			next = 0
		}
	}
	if err := cmp.Or(w.consumers.CatchUp(ctx), w.consumers.Notifier.Erase(ctx, user)); err != nil {
		return err
	}
	// The newest row of the log is never swept, so it must not name the user.
	err := w.transactAlone(ctx, func(t *txn) error {
		t.log(changelog.Change{Kind: changelog.Nothing})
		return t.start(0)
	})
	if err != nil {
		return err
	}
	return w.db.Scrub(ctx)
}

func (w *Writer) deleteOwn(ctx context.Context, user string) (found bool, err error) {
	own, err := w.db.TweetsBy(ctx, user, store.Without{}, span.Top, 0, DeleteStep)
	if err != nil || len(own.IDs) == 0 {
		return false, err
	}
	return true, w.deleteListed(ctx, own.IDs)
}

// deleteListed deletes tweets, or only some of their retweets if those are many.
func (w *Writer) deleteListed(ctx context.Context, ids []int64) error {
	tweets, err := w.db.Tweets(ctx, ids)
	if err == nil {
		_, err = w.deleteSome(ctx, tweets, false)
	}
	return err
}

func (w *Writer) purgeDeleted(ctx context.Context, user string) (found bool, err error) {
	ids, err := w.db.DeletedBy(ctx, user, DeleteStep)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	if err := w.consumers.CatchUp(ctx); err != nil { // The index needs a tweet's text to find its terms.
		return true, err
	}
	return true, w.withAuthorsLocked(ctx, ids, (*txn).purge)
}

// endingLink returns a forced link that ends a relation. It is refused only for the owner of a group that is
// not being deleted. Erasure finds a user's groups through these memberships, so it must disown the groups
// first.
func endingLink(k store.Kind, user, target string) *Link {
	return &Link{Relation: store.Relation{Pair: store.Pair{User: user, Target: target}, Kind: k}, forced: true}
}

func (w *Writer) endRelations(ctx context.Context, user string) (found bool, err error) {
	for k := store.Follows; k <= store.Joins; k++ {
		targets, err := w.db.Targets(ctx, user, k, "", DeleteStep)
		if err != nil {
			return false, err
		}
		sources, err := w.db.Sources(ctx, user, k, "", DeleteStep)
		if err != nil {
			return false, err
		}
		var g commitGroup
		for _, target := range targets {
			g.links = append(g.links, endingLink(k, user, target))
		}
		for _, source := range sources {
			g.links = append(g.links, endingLink(k, source, user))
		}
		if len(g.links) > 0 {
			return true, w.transactAlone(ctx, g.apply)
		}
	}
	return false, nil
}

// closeAccount removes the user's row, unless the user has written something meanwhile.
func (w *Writer) closeAccount(ctx context.Context, user string) (inUse bool, err error) {
	// The user's last notifications must be logged before the erasure, or webhooks would queue them after it.
	if err := w.consumers.CatchUp(ctx); err != nil {
		return false, err
	}
	err = w.transactAlone(ctx, func(t *txn) error {
		if err := t.lock(lockPlan{user: {}}); err != nil {
			return err
		}
		a := t.accounts[user]
		if inUse = a.Account != (store.Account{Pulled: a.Pulled}); !inUse {
			a.Pulled = 0
			t.log(changelog.Change{Kind: changelog.Erased, User: user})
		}
		return t.start(0)
	})
	return inUse, err
}
