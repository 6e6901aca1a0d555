package timeline

import (
	"context"
	"maps"
	"slices"
)

// Profile holds a user's counts. Tweets includes retweets.
type Profile struct {
	ID        string `json:"id"`
	Followers int64  `json:"followers"`
	Following int64  `json:"following"`
	Tweets    int64  `json:"tweets"`
}

// Profile returns a user's counts, which are zero for a user never seen.
func (s *Service) Profile(ctx context.Context, userID string) (Profile, error) {
	if err := checkUser(userID); err != nil {
		return Profile{}, err
	}
	p := Profile{ID: userID}
	err := s.read.one(ctx, query(`SELECT followers, following, tweets FROM tl_users WHERE id = $1`, userID), &p.Followers, &p.Following, &p.Tweets)
	return p, err
}

// account is a row of tl_users, or what a transaction adds to one.
type account struct {
	followers, tweets int64
	// related counts the user's own relations, by kind.
	related                            [blocks + 1]int64
	pulledSeq, relatedSeq, importedSeq int64
}

// delta returns what the transaction will add to a user's row.
func (t *txn) delta(user string) *account {
	d := t.deltas[user]
	if d == nil {
		d = &account{}
		t.deltas[user] = d
	}
	return d
}

const accountColumns = "id, followers, following, mutes, blocks, pulled_seq"

// scanAccounts runs a statement that returns accountColumns.
func (t *txn) scanAccounts(s statement, into map[string]account) error {
	var id string
	var a account
	return t.each(t.ctx, s, func() { into[id] = a }, &id, &a.followers, &a.related[follows], &a.related[mutes], &a.related[blocks], &a.pulledSeq)
}

// accounts returns the counts and pulledSeq of users, as they stand in the transaction.
func (t *txn) accounts(users []string) (map[string]account, error) {
	found := make(map[string]account, len(users))
	if len(users) == 0 {
		return found, nil
	}
	if err := t.saveAccounts(found); err != nil {
		return nil, err
	}
	var rest []string
	for _, user := range users {
		if _, saved := found[user]; !saved {
			rest = append(rest, user)
		}
	}
	return found, t.scanAccounts(probe(accountColumns, "tl_users", `t.id = v.name`).over("name", distinct(rest)), found)
}

// saveAccounts applies the deltas. If saved is not nil, it receives the new rows.
func (t *txn) saveAccounts(saved map[string]account) error {
	users := slices.Sorted(maps.Keys(t.deltas))
	var c [8][]int64
	for _, user := range users {
		d := t.deltas[user]
		for i, n := range [...]int64{d.followers, d.related[follows], d.related[mutes], d.related[blocks], d.tweets, d.pulledSeq, d.relatedSeq, d.importedSeq} {
			c[i] = append(c[i], n)
		}
	}
	clear(t.deltas)
	const columns = "id, followers, following, mutes, blocks, tweets, pulled_seq, related_seq, imported_seq"
	upsert := query(`INSERT INTO tl_users AS u (`+columns+`) SELECT * FROM v WHERE true ON CONFLICT (id) DO UPDATE SET
		followers = u.followers + excluded.followers, following = u.following + excluded.following,
		mutes = u.mutes + excluded.mutes, blocks = u.blocks + excluded.blocks, tweets = u.tweets + excluded.tweets,
		pulled_seq = coalesce(nullif(excluded.pulled_seq, 0), u.pulled_seq),
		related_seq = coalesce(nullif(excluded.related_seq, 0), u.related_seq),
		imported_seq = coalesce(nullif(excluded.imported_seq, 0), u.imported_seq)`).
		over(columns, users, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7])
	if saved == nil {
		return t.exec(t.ctx, upsert)
	}
	return t.scanAccounts(upsert.then("RETURNING "+accountColumns), saved)
}

// audience returns how many timelines a tweet by the account is pushed to: its
// followers' and its own, or none if it is pulled.
//
// An author who has once been pulled stays pulled. Readers would have to look
// for the unpushed tweets anyway, so pushing later ones would save nothing.
func (a account) audience() int64 {
	if a.pulledSeq != 0 {
		return 0
	}
	return a.followers + 1
}

// distinct sorts values in place and drops repeats.
func distinct[T int64 | string](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}
