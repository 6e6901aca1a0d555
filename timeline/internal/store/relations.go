package store

import (
	"context"
	"strings"
)

// Kind is a kind of relation. The values are stored.
type Kind int64

// The kinds of relation.
const (
	Follows Kind = 1 + iota
	Mutes
	Blocks
	// Requests is a wish to follow a protected user.
	Requests
	// Joins has a group's key for its target.
	Joins
	// FollowsTag has a folded hashtag for its target. It and the kinds after it are not counted in tl_users.
	FollowsTag
	// OwnsList and Lists are the two sorts of ListEntry.
	OwnsList
	Lists
)

// Others holds the other ends of a user's relations, by kind.
type Others [FollowsTag + 1][]string

// Pair is the two ends of a relation.
type Pair struct{ User, Target string }

// Reversed returns the pair seen from the other side.
func (p Pair) Reversed() Pair { return Pair{p.Target, p.User} }

const relationKey = "user_id, kind, target_id"

// Relation is a row of tl_relations.
type Relation struct {
	Pair
	Kind Kind
}

func (r Relation) row() []any { return []any{r.User, int64(r.Kind), r.Target} }

// Existing returns those of relations that are stored.
func (q Queries) Existing(ctx context.Context, relations []Relation) (map[Relation]bool, error) {
	existing := map[Relation]bool{}
	var r Relation
	return existing, q.each(ctx, probe("t.user_id, t.kind, t.target_id", "tl_relations", `t.user_id = v.user_id AND t.kind = v.kind AND t.target_id = v.target_id`).
		over(relationKey, columnsOf(relations, Relation.row)...), func() { existing[r] = true }, &r.User, &r.Kind, &r.Target)
}

// InsertRelations stores relations that are new.
func (t *Tx) InsertRelations(ctx context.Context, relations []Relation) error {
	columns := columnsOf(relations, Relation.row)
	return t.exec(ctx, insert("tl_relations", relationKey, columns...), insert("tl_relations_by_target", relationKey, columns...))
}

// DeleteRelations removes relations.
func (t *Tx) DeleteRelations(ctx context.Context, relations []Relation) error {
	columns := columnsOf(relations, Relation.row)
	return t.exec(ctx, deleteKeys("tl_relations", relationKey, columns...),
		deleteKeys("tl_relations_by_target", "target_id, kind, user_id", columnsOf(relations, func(r Relation) []any { return Relation{r.Reversed(), r.Kind}.row() })...))
}

// Targets returns, in order, up to limit targets of a user's relations of a kind,
// starting after a given one.
func (q Queries) Targets(ctx context.Context, user string, k Kind, after string, limit int) ([]string, error) {
	return column[string](ctx, q, query(`SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = $2 AND target_id > $3
		ORDER BY target_id LIMIT $4`, user, k, after, limit))
}

// Sources returns, in order, up to limit users who have a relation of a kind to an account, starting after a
// given one.
func (q Queries) Sources(ctx context.Context, user string, k Kind, after string, limit int) ([]string, error) {
	return column[string](ctx, q, query(`SELECT user_id FROM tl_relations_by_target WHERE target_id = $1 AND kind = $2 AND user_id > $3
		ORDER BY user_id LIMIT $4`, user, k, after, limit))
}

// RelationsAfter returns the next relations of a kind, in order.
func (q Queries) RelationsAfter(ctx context.Context, k Kind, after Pair, limit int) ([]Pair, error) {
	var p Pair
	return rowsOf(ctx, q, query(`SELECT user_id, target_id FROM tl_relations WHERE (user_id, kind, target_id) > ($1, $2, $3) AND kind + 0 = $2
		ORDER BY user_id, kind, target_id LIMIT $4`, after.User, k, after.Target, limit), &p, &p.User, &p.Target)
}

// Circle returns the other ends of a user's relations, by kind. Those who block the user are
// with those whom the user blocks. It is one statement, and so sees one moment.
func (q Queries) Circle(ctx context.Context, user string) (others Others, err error) {
	var other string
	var k Kind
	err = q.each(ctx, query(`SELECT target_id, kind FROM tl_relations WHERE user_id = $1 AND kind <= $3
		UNION ALL SELECT user_id, kind FROM tl_relations_by_target WHERE target_id = $1 AND kind = $2`, user, Blocks, FollowsTag),
		func() { others[k] = append(others[k], other) }, &other, &k)
	return others, err
}

// HidesAnyone reports whether a user mutes or blocks anyone, or is blocked.
func (q Queries) HidesAnyone(ctx context.Context, user string) (hides bool, err error) {
	err = q.one(ctx, query(`SELECT true FROM tl_relations WHERE user_id = $1 AND kind BETWEEN $2 AND $3
		UNION ALL SELECT true FROM tl_relations_by_target WHERE target_id = $1 AND kind = $3 LIMIT 1`, user, Mutes, Blocks), &hides)
	return hides, err
}

// EachFollower calls visit for every follower of each of authors, and every member of those that are groups.
func (q Queries) EachFollower(ctx context.Context, authors []string, visit func(author, follower string)) error {
	const separator = "\n" // No user id holds one. A row for each author costs far less than one for each follower.
	var author, followers string
	return q.each(ctx, query(`SELECT target_id, string_agg(user_id, $3) FROM tl_relations_by_target WHERE target_id = ANY($1) AND kind IN ($2, $4)
		GROUP BY target_id`, authors, Follows, separator, Joins), func() {
		for follower := range strings.SplitSeq(followers, separator) {
			visit(author, follower)
		}
	}, &author, &followers)
}
