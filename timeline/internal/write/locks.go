package write

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/trendline/trendline/timeline/internal/store"
)

// lockPlan names the accounts to lock, each with the amounts that the transaction will probably add to it.
// The statement that locks a row also adds those amounts, so a right guess saves a second update. A wrong
// guess is corrected before the commit.
type lockPlan map[string]store.Account

func (p lockPlan) lock(users ...string) {
	for _, user := range users {
		if user != "" && user != store.Nobody {
			p.add(user, func(*store.Account) {})
		}
	}
}

func (p lockPlan) lockKeepers(tweet *store.Tweet) {
	for _, g := range tweet.Gates() {
		p.lock(g.Keeper)
	}
}

func (p lockPlan) add(user string, change func(*store.Account)) {
	a := p[user]
	change(&a)
	p[user] = a
}

// lock locks those of the users that are not locked yet. A second call in one
// transaction can deadlock, so it is only for what the first could not foresee.
func (t *txn) lock(plan lockPlan) error {
	maps.DeleteFunc(plan, func(user string, _ store.Account) bool { return t.accounts[user] != nil })
	err := t.AddToAccounts(t.ctx, plan, func(user string, saved store.Account) {
		t.accounts[user] = &account{Account: saved.Minus(plan[user]), saved: saved}
	})
	if err != nil || len(plan) == 0 {
		return err
	}
	return t.Settle(t.ctx)
}

// locked reports whether the transaction has locked the keepers of all gates.
func (t *txn) locked(gates []store.Gate) bool {
	return !slices.ContainsFunc(gates, func(g store.Gate) bool { return t.accounts[g.Keeper] == nil && g.Keeper != store.Nobody })
}

// withAuthorsLocked calls work in a transaction of its own, with those of ids that are stored, once their
// authors are locked.
func (w *Writer) withAuthorsLocked(ctx context.Context, ids []int64, work func(*txn, []*store.Tweet) error) error {
	return w.transactAlone(ctx, func(t *txn) error {
		tweets, err := t.Tweets(t.ctx, ids)
		plan := lockPlan{}
		for _, tweet := range tweets {
			plan.lock(tweet.User)
		}
		if err = cmp.Or(err, t.start(0), t.lock(plan)); err != nil {
			return err
		}
		if tweets, err = t.Tweets(t.ctx, ids); err != nil {
			return err
		}
		if slices.ContainsFunc(tweets, func(tweet *store.Tweet) bool { return t.accounts[tweet.User] == nil }) {
			return errRaced
		}
		return work(t, tweets)
	})
}
