package store

import "context"

// RecentSubjects returns the ids of the newest limit live tweets above an id. For a retweet it gives the id
// of the original.
func (q Queries) RecentSubjects(ctx context.Context, after int64, limit int) (ids []int64, err error) {
	var id, original int64
	err = q.each(ctx, query(`SELECT id, retweet_of FROM tl_tweets WHERE id > $1 AND deleted_at = 0 ORDER BY id DESC LIMIT $2`, after, limit), func() {
		if original != 0 {
			id = original
		}
		ids = append(ids, id)
	}, &id, &original)
	return ids, err
}

// RecentLiked returns the newest limit tweets above an id that have likes.
func (q Queries) RecentLiked(ctx context.Context, after int64, limit int) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT tweet_id FROM tl_mark_counts WHERE tweet_id > $1 AND likes > 0 ORDER BY tweet_id DESC LIMIT $2`, after, limit))
}

// Recommendable returns those of ids that are live, and are not retweets, replies or for followers
// only. It sets only their ID, User, Group and Retweets.
func (q Queries) Recommendable(ctx context.Context, ids []int64) ([]Tweet, error) {
	var t Tweet
	return rowsOf(ctx, q, query(`SELECT id, user_id, group_id, retweet_count FROM tl_tweets
		WHERE id = ANY($1) AND deleted_at = 0 AND retweet_of = 0 AND reply_to = 0 AND followers_only = 0`, ids), &t, &t.ID, &t.User, &t.Group, &t.Retweets)
}

// NewestLikes returns the newest n likes of each tweet, in no set order. Each one's Order is its stamp.
func (q Queries) NewestLikes(ctx context.Context, tweets []int64, n int) ([]Listed, error) {
	const columns, newest = `SELECT t.stamp, t.tweet_id, t.user_id`, ` FROM tl_marks_by_tweet WHERE tweet_id = v.tweet AND kind = $1 ORDER BY stamp DESC LIMIT $2`
	s := query(columns+` FROM v, LATERAL (SELECT *`+newest+`) t`, int64(Like), n)
	s.sqlite = columns + ` FROM v CROSS JOIN tl_marks_by_tweet t WHERE t.tweet_id = v.tweet AND t.kind = $1 AND t.stamp IN (SELECT stamp` + newest + `)`
	return q.listed(ctx, s.over("tweet", tweets))
}

// NewestRetweets returns the newest n live retweets of each tweet, in no set order. Each one's Order is its
// id, and its Tweet is the original.
func (q Queries) NewestRetweets(ctx context.Context, tweets []int64, n int) ([]Listed, error) {
	const columns, newest = `SELECT t.id, t.retweet_of, t.user_id`, ` FROM tl_retweets WHERE retweet_of = v.tweet ORDER BY id DESC LIMIT $1`
	s := query(columns+` FROM v, LATERAL (SELECT *`+newest+`) t`, n)
	s.sqlite = columns + ` FROM v CROSS JOIN tl_retweets t INDEXED BY tl_retweets_by_age WHERE t.retweet_of = v.tweet AND t.id IN (SELECT id` + newest + `)`
	return q.listed(ctx, s.over("tweet", tweets))
}

// FollowedBy counts, for each account, how many of users follow it. It reads the first n follows of each user.
func (q Queries) FollowedBy(ctx context.Context, users []string, n int) (map[string]int, error) {
	const follows = ` FROM tl_relations WHERE user_id = v.name AND kind = $1 ORDER BY target_id LIMIT $2`
	s := query(`SELECT t.target_id FROM v, LATERAL (SELECT *`+follows+`) t`, int64(Follows), n)
	s.sqlite = `SELECT t.target_id FROM v CROSS JOIN tl_relations t WHERE t.user_id = v.name AND t.kind = $1 AND t.target_id IN (SELECT target_id` + follows + `)`
	counts := map[string]int{}
	var target string
	return counts, q.each(ctx, s.over("name", users), func() { counts[target]++ }, &target)
}
