package store

import (
	"context"
	"maps"
	"slices"
)

// Account is a row of tl_users, or an amount to add to one. A user with no row
// has the zero Account.
type Account struct {
	Followers, Tweets int64
	// Related counts the user's own relations, by kind.
	Related [Blocks + 1]int64
	// Pulled is not 0 for an author whose tweets are not fanned out.
	Pulled int64
}

const accountColumns = "followers, following, mutes, blocks, tweets, pulled"

func (a *Account) fields() [6]*int64 {
	return [...]*int64{&a.Followers, &a.Related[Follows], &a.Related[Mutes], &a.Related[Blocks], &a.Tweets, &a.Pulled}
}

// Minus returns what must be added to b to make a.
func (a Account) Minus(b Account) Account {
	taken := b.fields()
	for i, field := range a.fields() {
		*field -= *taken[i]
	}
	return a
}

// Account returns a user's row.
func (q Queries) Account(ctx context.Context, user string) (a Account, err error) {
	f := a.fields()
	err = q.one(ctx, query(`SELECT `+accountColumns+` FROM tl_users WHERE id = $1`, user), f[0], f[1], f[2], f[3], f[4], f[5])
	return a, err
}

// Pulled returns those of users who are pulled.
func (q Queries) Pulled(ctx context.Context, users []string) ([]string, error) {
	return column[string](ctx, q, query(`SELECT id FROM tl_users WHERE id = ANY($1) AND pulled <> 0`, users))
}

// AddToAccounts adds to users' rows, creating those that are missing, and calls
// saved with each result. It locks the rows, in one order for all transactions.
func (t *Tx) AddToAccounts(ctx context.Context, amounts map[string]Account, saved func(user string, a Account)) error {
	users := slices.Sorted(maps.Keys(amounts))
	var c [6][]int64
	for i := range c {
		c[i] = make([]int64, len(users))
	}
	var a Account
	f := a.fields()
	for row, user := range users {
		a = amounts[user]
		for i := range c {
			c[i][row] = *f[i]
		}
	}
	var user string
	return t.each(ctx, query(`INSERT INTO tl_users AS u (id, `+accountColumns+`) SELECT * FROM v WHERE true ON CONFLICT (id) DO UPDATE SET
		followers = u.followers + excluded.followers, following = u.following + excluded.following, mutes = u.mutes + excluded.mutes,
		blocks = u.blocks + excluded.blocks, tweets = u.tweets + excluded.tweets, pulled = u.pulled + excluded.pulled
		RETURNING id, `+accountColumns).over("id, "+accountColumns, users, c[0], c[1], c[2], c[3], c[4], c[5]),
		func() { saved(user, a) }, &user, f[0], f[1], f[2], f[3], f[4], f[5])
}

// DeleteAccounts removes users' rows.
func (t *Tx) DeleteAccounts(ctx context.Context, users []string) error {
	return t.exec(ctx, query(`DELETE FROM tl_users WHERE id = ANY($1)`, users))
}
