package store

import (
	"context"
	"encoding/json"
	"slices"
)

// MarkKind says whether a mark is a like or a bookmark. The values are stored.
type MarkKind int64

// The kinds of mark.
const (
	Like MarkKind = 1 + iota
	Bookmark
)

// MarkKey identifies a mark.
type MarkKey struct {
	User  string
	Tweet int64
	Kind  MarkKind
}

// Mark is a user's like or bookmark of a tweet.
type Mark struct {
	MarkKey
	// Stamp holds the mark's time, as an id does a tweet's.
	Stamp int64
	Emoji string
}

const (
	markKey        = "user_id, tweet_id, kind"
	markByTweetKey = "tweet_id, kind, stamp, user_id"
	markColumns    = "t.user_id, t.tweet_id, t.kind, t.stamp, t.emoji"
)

func (k MarkKey) row() []any  { return []any{k.User, k.Tweet, int64(k.Kind)} }
func (m Mark) byTweet() []any { return []any{m.Tweet, int64(m.Kind), m.Stamp, m.User} }

func (q Queries) marks(ctx context.Context, s statement) ([]Mark, error) {
	var m Mark
	return rowsOf(ctx, q, s, &m, &m.User, &m.Tweet, &m.Kind, &m.Stamp, &m.Emoji)
}

// MarksBy returns each user's marks on the tweet at the same index.
func (q Queries) MarksBy(ctx context.Context, users []string, tweets []int64) ([]Mark, error) {
	return q.marks(ctx, probe(markColumns, "tl_marks", `t.user_id = v.name AND t.tweet_id = v.tweet`).over("name, tweet", users, tweets))
}

// MarksBetween returns, for each user, up to limit marks on the tweets between the low and the high id at the
// same index, from the high end. It costs one range scan for each user, whereas MarksBy costs one lookup for
// each tweet.
func (q Queries) MarksBetween(ctx context.Context, users []string, low, high []int64, limit int) ([]Mark, error) {
	const between = ` FROM tl_marks WHERE user_id = v.name AND tweet_id BETWEEN v.low AND v.high ORDER BY tweet_id DESC, kind DESC LIMIT $1`
	s := query(`SELECT `+markColumns+` FROM v, LATERAL (SELECT *`+between+`) t`, limit)
	s.sqlite = `SELECT ` + markColumns + ` FROM v CROSS JOIN tl_marks t WHERE t.user_id = v.name AND t.tweet_id IN (SELECT tweet_id` + between + `)`
	return q.marks(ctx, s.over("name, low, high", users, low, high))
}

// MarksAfter returns the next marks of both kinds, by user and tweet.
func (q Queries) MarksAfter(ctx context.Context, after MarkKey, limit int) ([]Mark, error) {
	return q.marks(ctx, query(`SELECT `+markColumns+` FROM tl_marks t WHERE (`+markKey+`) > ($1, $2, $3) ORDER BY `+markKey+` LIMIT $4`,
		after.User, after.Tweet, after.Kind, limit))
}

// MarksOn returns up to limit marks on tweets, without their emoji.
func (q Queries) MarksOn(ctx context.Context, tweets []int64, limit int) ([]Mark, error) {
	return q.marks(ctx, query(`SELECT user_id, tweet_id, kind, stamp, '' FROM tl_marks_by_tweet WHERE tweet_id = ANY($1) LIMIT $2`, tweets, limit))
}

// Marked returns the newest n tweets that a user marked before a stamp.
func (q Queries) Marked(ctx context.Context, user string, k MarkKind, before int64, n int) ([]Listed, error) {
	return q.listed(ctx, query(`SELECT stamp, tweet_id, '' FROM tl_marks WHERE user_id = $1 AND kind = $2 AND stamp < $3 ORDER BY stamp DESC LIMIT $4`, user, k, before, n))
}

// Likers returns the newest n users who liked a tweet before a stamp.
func (q Queries) Likers(ctx context.Context, tweet, before int64, n int) ([]Listed, error) {
	return q.listed(ctx, query(`SELECT stamp, 0, user_id FROM tl_marks_by_tweet WHERE tweet_id = $1 AND kind = $2 AND stamp < $3 ORDER BY stamp DESC LIMIT $4`, tweet, Like, before, n))
}

// InsertMarks stores marks that are new.
func (t *Tx) InsertMarks(ctx context.Context, marks []Mark) error {
	return t.exec(ctx, insert("tl_marks", markKey+", stamp, emoji", columnsOf(marks, func(m Mark) []any { return append(m.row(), m.Stamp, m.Emoji) })...),
		insert("tl_marks_by_tweet", markByTweetKey, columnsOf(marks, Mark.byTweet)...))
}

// DeleteMarks removes marks.
func (t *Tx) DeleteMarks(ctx context.Context, marks []Mark) error {
	return t.exec(ctx, deleteKeys("tl_marks", markKey, columnsOf(marks, Mark.row)...), deleteKeys("tl_marks_by_tweet", markByTweetKey, columnsOf(marks, Mark.byTweet)...))
}

// MarkCounts is a row of tl_mark_counts. A tweet with no row has none.
type MarkCounts struct {
	Tweet, Likes, Bookmarks int64
	// Reactions is a JSON object with the likes for each emoji, or "".
	Reactions string
}

// ReactionCounts returns the likes for each emoji. The map is never nil.
func (c *MarkCounts) ReactionCounts() map[string]int64 {
	counts := map[string]int64{}
	if c.Reactions != "" {
		_ = json.Unmarshal([]byte(c.Reactions), &counts) // Written by json.Marshal.
	}
	return counts
}

// SetReactionCounts undoes ReactionCounts.
func (c *MarkCounts) SetReactionCounts(counts map[string]int64) {
	if c.Reactions = ""; len(counts) > 0 {
		encoded, _ := json.Marshal(counts) // Strings and numbers cannot fail.
		c.Reactions = string(encoded)
	}
}

func (q Queries) markCounts(ctx context.Context, s statement) ([]MarkCounts, error) {
	var c MarkCounts
	return rowsOf(ctx, q, s, &c, &c.Tweet, &c.Likes, &c.Bookmarks, &c.Reactions)
}

// MarkCounts returns the counts of those of tweets that have a row.
func (q Queries) MarkCounts(ctx context.Context, tweets []int64) ([]MarkCounts, error) {
	return q.markCounts(ctx, query(`SELECT tweet_id, likes, bookmarks, reactions FROM tl_mark_counts WHERE tweet_id = ANY($1)`, tweets))
}

// LockMarkCounts returns the counts of tweets, creating the rows that are missing. It locks
// them in one order for all transactions, and that lock guards all marks on the tweet.
func (t *Tx) LockMarkCounts(ctx context.Context, tweets []int64) ([]MarkCounts, error) {
	counts, err := t.markCounts(ctx, query(`INSERT INTO tl_mark_counts AS c (tweet_id) SELECT * FROM v WHERE true
		ON CONFLICT (tweet_id) DO UPDATE SET likes = c.likes RETURNING tweet_id, likes, bookmarks, reactions`).
		over("tweet_id", slices.Compact(slices.Sorted(slices.Values(tweets)))))
	if err == nil && len(tweets) > 0 {
		err = t.Settle(ctx)
	}
	return counts, err
}

// SaveMarkCounts stores locked counts, and removes the rows that count nothing.
func (t *Tx) SaveMarkCounts(ctx context.Context, counts []MarkCounts) error {
	var kept [][]any
	var empty []int64
	for _, c := range counts {
		if c.Likes+c.Bookmarks == 0 {
			empty = append(empty, c.Tweet)
		} else {
			kept = append(kept, []any{c.Tweet, c.Likes, c.Bookmarks, c.Reactions})
		}
	}
	return t.exec(ctx, upsert("tl_mark_counts", "tweet_id", "likes, bookmarks, reactions", transpose(kept)...),
		query(`DELETE FROM tl_mark_counts WHERE tweet_id = ANY($1)`, empty))
}
