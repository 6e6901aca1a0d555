package timeline

import (
	"slices"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

var errBlocked = fault.Forbidden.New("one of the two users has blocked the other")

const pairColumns = "user_id, target_id"

func overPairs(s statement, pairs []RelationRow) statement {
	users, targets := make([]string, len(pairs)), make([]string, len(pairs))
	for i, p := range pairs {
		users[i], targets[i] = p.UserID, p.TargetID
	}
	return s.over(pairColumns, users, targets)
}

// pairs runs a statement that returns pairColumns.
func (t *txn) pairs(s statement) (map[RelationRow]bool, error) {
	found := map[RelationRow]bool{}
	var p RelationRow
	return found, t.each(t.ctx, s, func() { found[p] = true }, &p.UserID, &p.TargetID)
}

// existing returns those of pairs that are stored.
func (t *txn) existing(k kind, pairs []RelationRow) (map[RelationRow]bool, error) {
	return t.pairs(overPairs(probe("t.user_id, t.target_id", "tl_relations",
		`t.user_id = v.user_id AND t.kind = $1 AND t.target_id = v.target_id`, k), pairs))
}

func bothWays(pairs []RelationRow) []RelationRow {
	both := make([]RelationRow, 0, 2*len(pairs))
	for _, p := range pairs {
		both = append(both, p, p.reversed())
	}
	return both
}

// blocked returns the pairs with a block between them, either way.
func (t *txn) blocked(pairs []RelationRow) (map[RelationRow]bool, error) {
	found, err := t.existing(blocks, bothWays(pairs))
	blocked := map[RelationRow]bool{}
	for p := range found {
		blocked[p], blocked[p.reversed()] = true, true
	}
	return blocked, err
}

// relate stores relations. It returns how many were new, and for each pair its
// refusal or nil.
func (t *txn) relate(k kind, pairs []RelationRow) (stored int, refusals []error, err error) {
	users := make([]string, len(pairs))
	for i, p := range pairs {
		users[i] = p.UserID
	}
	accounts, err := t.accounts(users)
	if err != nil {
		return 0, nil, err
	}
	var repeatable []RelationRow
	for _, p := range pairs {
		if accounts[p.UserID].related[k] > 0 {
			repeatable = append(repeatable, p)
		}
	}
	seen, err := t.existing(k, repeatable)
	if err != nil {
		return 0, nil, err
	}
	var blocked map[RelationRow]bool
	if k == follows {
		if blocked, err = t.blockedAmong(pairs, accounts); err != nil {
			return 0, nil, err
		}
	}

	var fresh []RelationRow
	refusals = make([]error, len(pairs))
	for i, p := range pairs {
		switch a := accounts[p.UserID]; {
		case seen[p]:
		case blocked[p]:
			refusals[i] = errBlocked
		case a.related[k] >= int64(t.opts.MaxFollows):
			refusals[i] = fault.Invalid.New("user_id %q may %s at most %d users", p.UserID, k.verb(), t.opts.MaxFollows)
		default:
			a.related[k]++
			accounts[p.UserID], seen[p], fresh = a, true, append(fresh, p)
			t.noteRelation(k, p, 1)
		}
	}
	err = t.exec(t.ctx, overPairs(query(`INSERT INTO tl_relations (`+pairColumns+`, kind) SELECT v.*, CAST($1 AS smallint) FROM v`, k), fresh))
	if err == nil && k == blocks {
		err = t.unrelate(follows, bothWays(fresh))
	}
	return len(fresh), refusals, err
}

// blockedAmong is blocked for many pairs. It looks only at those whose first user
// blocks or is blocked by anyone, which in an import is few.
func (t *txn) blockedAmong(pairs []RelationRow, accounts map[string]account) (map[RelationRow]bool, error) {
	users := make([]string, len(pairs))
	for i, p := range pairs {
		users[i] = p.UserID
	}
	disliked := map[string]bool{}
	var user string
	err := t.each(t.ctx, query(`SELECT id FROM v WHERE (SELECT 1 FROM tl_relations r WHERE r.target_id = v.id AND r.kind = $1 LIMIT 1) = 1`, blocks).
		over("id", distinct(users)), func() { disliked[user] = true }, &user)
	if err != nil {
		return nil, err
	}
	var suspects []RelationRow
	for _, p := range pairs {
		if disliked[p.UserID] || accounts[p.UserID].related[blocks] > 0 {
			suspects = append(suspects, p)
		}
	}
	return t.blocked(suspects)
}

func (t *txn) unrelate(k kind, pairs []RelationRow) error {
	s := overPairs(query(`DELETE FROM tl_relations`).matching("tl_relations", pairColumns+", kind").then("RETURNING "+pairColumns), pairs)
	removed, err := t.pairs(s.over(s.names+", kind", append(s.columns, slices.Repeat([]int64{int64(k)}, len(pairs)))...))
	for p := range removed {
		t.noteRelation(k, p, -1)
	}
	return err
}

// noteRelation counts a relation that came or went, and voids the cached
// timelines that it bears on.
func (t *txn) noteRelation(k kind, p RelationRow, n int64) {
	t.delta(p.UserID).related[k] += n
	t.noteReader(p.UserID)
	switch k {
	case follows:
		t.delta(p.TargetID).followers += n
	case blocks:
		t.noteReader(p.TargetID)
	}
}

func (t *txn) noteReader(user string) {
	if d := t.delta(user); d.relatedSeq == 0 {
		d.relatedSeq = t.log(changelog.Change{Kind: changelog.Related, User: user})
	}
}
