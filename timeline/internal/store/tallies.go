package store

import (
	"context"
	"strings"
)

// TallyKind says what of a tweet a Tally is about. The values are stored.
type TallyKind int64

// The kinds of tally.
const (
	LinkTally TallyKind = 1 + iota
	PhraseTally
	LikeTally
)

// TallyKey identifies a Tally.
type TallyKey struct {
	ID   int64
	Kind TallyKind
}

// Tally is a row of tl_tallies: what a tweet counts for in one category.
type Tally struct {
	TallyKey
	// Source is the text that the counted items are made from. Scopes lists the scopes that they count in,
	// separated by spaces.
	Source, Scopes string
}

func (k TallyKey) row() []any { return []any{k.ID, int64(k.Kind)} }

func (q Queries) tallies(ctx context.Context, rest string, args ...any) ([]Tally, error) {
	var t Tally
	return rowsOf(ctx, q, query(`SELECT id, kind, source, scopes FROM tl_tallies `+rest, args...), &t, &t.ID, &t.Kind, &t.Source, &t.Scopes)
}

// Tallies returns the tallies of some tweets.
func (q Queries) Tallies(ctx context.Context, ids []int64) ([]Tally, error) {
	return q.tallies(ctx, `WHERE id = ANY($1)`, ids)
}

// OldestPhraseTallies returns the oldest limit tallies of phrases, of tweets below an id.
func (q Queries) OldestPhraseTallies(ctx context.Context, below int64, limit int) ([]Tally, error) {
	return q.tallies(ctx, `WHERE kind = 2 AND id < $1 ORDER BY id LIMIT $2`, below, limit)
}

// WithPhrases returns the newest limit tweets in [from, to) whose phrases are counted in a scope. With the
// scope "" it takes every tweet whose phrases are counted.
func (q Queries) WithPhrases(ctx context.Context, scope string, from, to int64, limit int) ([]int64, error) {
	const newest = ` AND id >= $1 AND id < $2 ORDER BY id DESC LIMIT $3`
	if scope == "" {
		return column[int64](ctx, q, query(`SELECT id FROM tl_tallies WHERE kind = 2`+newest, from, to, limit))
	}
	return column[int64](ctx, q, query(`SELECT id FROM tl_tallies_by_scope WHERE scope = $4`+newest, from, to, limit, scope))
}

// byScope returns the columns of tl_tallies_by_scope for some tallies.
func byScope(tallies []Tally) []any {
	var rows [][]any
	for _, t := range tallies {
		if t.Kind == PhraseTally {
			for scope := range strings.FieldsSeq(t.Scopes) {
				rows = append(rows, []any{scope, t.ID})
			}
		}
	}
	return transpose(rows)
}

// ReplaceTallies deletes some stored tallies, and then stores others.
func (t *Tx) ReplaceTallies(ctx context.Context, old, added []Tally) error {
	return t.exec(ctx,
		deleteKeys("tl_tallies", "id, kind", columnsOf(old, Tally.row)...),
		deleteKeys("tl_tallies_by_scope", "scope, id", byScope(old)...),
		insert("tl_tallies", "id, kind, source, scopes", columnsOf(added, func(t Tally) []any { return append(t.row(), t.Source, t.Scopes) })...),
		insert("tl_tallies_by_scope", "scope, id", byScope(added)...))
}

// TweetMinute is a tweet and a Unix minute.
type TweetMinute struct{ ID, Minute int64 }

func (m TweetMinute) row() []any { return []any{m.ID, m.Minute} }

func (q Queries) likeMinutes(ctx context.Context, s statement) (map[TweetMinute]int64, error) {
	found := map[TweetMinute]int64{}
	var m TweetMinute
	var likes int64
	return found, q.each(ctx, s, func() { found[m] = likes }, &m.ID, &m.Minute, &likes)
}

// LikesByMinute returns the likes of tweets, for each minute that has any.
func (q Queries) LikesByMinute(ctx context.Context, ids []int64) (map[TweetMinute]int64, error) {
	return q.likeMinutes(ctx, query(`SELECT id, minute, likes FROM tl_like_minutes WHERE id = ANY($1)`, ids))
}

// LikesIn returns the likes of those of minutes that have any.
func (q Queries) LikesIn(ctx context.Context, minutes []TweetMinute) (map[TweetMinute]int64, error) {
	return q.likeMinutes(ctx, probe("t.id, t.minute, t.likes", "tl_like_minutes", `t.id = v.tweet AND t.minute = v.at`).
		over("tweet, at", columnsOf(minutes, TweetMinute.row)...))
}

// SaveLikeMinutes stores the likes of some minutes, and removes the minutes that have none.
func (t *Tx) SaveLikeMinutes(ctx context.Context, likes map[TweetMinute]int64) error {
	var kept, empty [][]any
	for m, n := range likes {
		if n > 0 {
			kept = append(kept, append(m.row(), n))
		} else {
			empty = append(empty, m.row())
		}
	}
	return t.exec(ctx, upsert("tl_like_minutes", "id, minute", "likes", transpose(kept)...), deleteKeys("tl_like_minutes", "id, minute", transpose(empty)...))
}
