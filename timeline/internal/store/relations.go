package store

import (
	"context"
	"slices"
	"strings"
)

// Kind is a kind of relation. The values are stored.
type Kind int64

// The kinds of relation.
const (
	Follows Kind = 1 + iota
	Mutes
	Blocks
)

// Pair says that User follows, mutes or blocks Target.
type Pair struct{ User, Target string }

// Reversed returns the pair seen from the other side.
func (p Pair) Reversed() Pair { return Pair{p.Target, p.User} }

const relationKey = "user_id, kind, target_id"

// relationColumns returns the columns of relationKey.
func relationColumns(k Kind, pairs []Pair) []any {
	return []any{pluck(pairs, func(p Pair) string { return p.User }), slices.Repeat([]int64{int64(k)}, len(pairs)), pluck(pairs, func(p Pair) string { return p.Target })}
}

func (q Queries) pairs(ctx context.Context, s statement) (pairs []Pair, err error) {
	var p Pair
	err = q.each(ctx, s, func() { pairs = append(pairs, p) }, &p.User, &p.Target)
	return pairs, err
}

// Existing returns those of pairs that are stored.
func (q Queries) Existing(ctx context.Context, k Kind, pairs []Pair) (map[Pair]bool, error) {
	found, err := q.pairs(ctx, probe("t.user_id, t.target_id", "tl_relations", `t.user_id = v.user_id AND t.kind = v.kind AND t.target_id = v.target_id`).
		over(relationKey, relationColumns(k, pairs)...))
	existing := make(map[Pair]bool, len(found))
	for _, p := range found {
		existing[p] = true
	}
	return existing, err
}

// InsertRelations stores relations that are new.
func (t *Tx) InsertRelations(ctx context.Context, k Kind, pairs []Pair) error {
	columns := relationColumns(k, pairs)
	return t.exec(ctx, insert("tl_relations", relationKey, columns...), insert("tl_relations_by_target", relationKey, columns...))
}

// DeleteRelations removes relations.
func (t *Tx) DeleteRelations(ctx context.Context, k Kind, pairs []Pair) error {
	columns := relationColumns(k, pairs)
	return t.exec(ctx, deleteKeys("tl_relations", relationKey, columns...), deleteKeys("tl_relations_by_target", relationKey, columns...))
}

// Targets returns, in order, up to limit of those whom a user follows, mutes or
// blocks, starting after a given one.
func (q Queries) Targets(ctx context.Context, user string, k Kind, after string, limit int) ([]string, error) {
	return column[string](ctx, q, query(`SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = $2 AND target_id > $3
		ORDER BY target_id LIMIT $4`, user, k, after, limit))
}

// Sources is Targets for those who follow, mute or block a user.
func (q Queries) Sources(ctx context.Context, user string, k Kind, after string, limit int) ([]string, error) {
	return column[string](ctx, q, query(`SELECT user_id FROM tl_relations_by_target WHERE target_id = $1 AND kind = $2 AND user_id > $3
		ORDER BY user_id LIMIT $4`, user, k, after, limit))
}

// RelationsAfter returns the next relations of a kind, in order.
func (q Queries) RelationsAfter(ctx context.Context, k Kind, after Pair, limit int) ([]Pair, error) {
	return q.pairs(ctx, query(`SELECT user_id, target_id FROM tl_relations WHERE (user_id, kind, target_id) > ($1, $2, $3) AND kind + 0 = $2
		ORDER BY user_id, kind, target_id LIMIT $4`, after.User, k, after.Target, limit))
}

// Circle returns those whom a user follows, and those hidden from the user: the
// muted, the blocked and the blocking. It is one statement, and so sees one moment.
func (q Queries) Circle(ctx context.Context, user string) (followed, hidden []string, err error) {
	var other string
	var k Kind
	err = q.each(ctx, query(`SELECT target_id, kind FROM tl_relations WHERE user_id = $1
		UNION ALL SELECT user_id, kind FROM tl_relations_by_target WHERE target_id = $1 AND kind = $2`, user, Blocks), func() {
		if k == Follows {
			followed = append(followed, other)
		} else {
			hidden = append(hidden, other)
		}
	}, &other, &k)
	return followed, hidden, err
}

// EachFollower calls visit for every follower of each of authors.
func (q Queries) EachFollower(ctx context.Context, authors []string, visit func(author, follower string)) error {
	const separator = "\n" // No user id holds one. A row for each author costs far less than one for each follower.
	var author, followers string
	return q.each(ctx, query(`SELECT target_id, string_agg(user_id, $3) FROM tl_relations_by_target WHERE target_id = ANY($1) AND kind = $2
		GROUP BY target_id`, authors, Follows, separator), func() {
		for follower := range strings.SplitSeq(followers, separator) {
			visit(author, follower)
		}
	}, &author, &followers)
}
