package store

import (
	"context"
	"slices"
)

// Tweet is a row of tl_tweets. Absent values are "" or 0.
type Tweet struct {
	ID int64
	Place
	User, Text, Media, Metadata string
	External, RowKey            string
	Original, Retweets          int64
	DeletedAt                   int64
	// OriginalUser is the author of Original. InsertTweets needs it; no query sets it.
	OriginalUser string
}

// Live reports whether the tweet exists and is not deleted.
func (t *Tweet) Live() bool { return t != nil && t.DeletedAt == 0 }

// Place says where a tweet's change is in the log: Offset changes after the start
// of a batch. The batch 0 starts at the start of the log. Imports and backfills,
// which polls must not find, have the zero Place.
type Place struct{ Batch, Offset int64 }

// Locate moves places into the batch 0, so that each Offset is a number in the log.
func (q Queries) Locate(ctx context.Context, places []*Place) error {
	var batches []int64
	for _, p := range places {
		if p.Batch != 0 {
			batches = append(batches, p.Batch)
		}
	}
	starts, err := keyed[int64, int64](ctx, q, query(`SELECT id, seq FROM tl_batches WHERE id = ANY($1)`, batches))
	for _, p := range places {
		*p = Place{Offset: starts[p.Batch] + p.Offset}
	}
	return err
}

const selectTweets = `SELECT id, batch, seq, user_id, text, media, metadata, external_id, row_key, retweet_of, retweet_count, deleted_at FROM tl_tweets `

func (q Queries) tweets(ctx context.Context, s statement) (found []*Tweet, err error) {
	var t Tweet
	err = q.each(ctx, s, func() { found = append(found, new(t)) },
		&t.ID, &t.Batch, &t.Offset, &t.User, &t.Text, &t.Media, &t.Metadata, &t.External, &t.RowKey, &t.Original, &t.Retweets, &t.DeletedAt)
	return found, err
}

func (q Queries) located(ctx context.Context, s statement) ([]*Tweet, error) {
	found, err := q.tweets(ctx, s)
	if err != nil {
		return nil, err
	}
	return found, q.Locate(ctx, pluck(found, func(t *Tweet) *Place { return &t.Place }))
}

// Tweets returns those of ids that are stored, deleted ones too, in no set order.
func (q Queries) Tweets(ctx context.Context, ids []int64) ([]*Tweet, error) {
	return q.tweets(ctx, query(selectTweets+`WHERE id = ANY($1)`, ids))
}

// LocatedTweets is Tweets and then Locate.
func (q Queries) LocatedTweets(ctx context.Context, ids []int64) ([]*Tweet, error) {
	return q.located(ctx, query(selectTweets+`WHERE id = ANY($1)`, ids))
}

// TweetsAfter returns the next live originals or retweets by id, located.
func (q Queries) TweetsAfter(ctx context.Context, id int64, retweets bool, limit int) ([]*Tweet, error) {
	return q.located(ctx, query(selectTweets+`WHERE id > $1 AND deleted_at = 0 AND (retweet_of <> 0) = $2 ORDER BY id LIMIT $3`, id, retweets, limit))
}

// Texts returns the text of those of ids that are live.
func (q Queries) Texts(ctx context.Context, ids []int64) (map[int64]string, error) {
	return keyed[int64, string](ctx, q, query(`SELECT id, text FROM tl_tweets WHERE id = ANY($1) AND deleted_at = 0`, ids))
}

func tweetID(t *Tweet) int64    { return t.ID }
func tweetUser(t *Tweet) string { return t.User }
func original(t *Tweet) int64   { return t.Original }

func only(tweets []*Tweet, keep func(*Tweet) bool) []*Tweet {
	return slices.DeleteFunc(slices.Clone(tweets), func(t *Tweet) bool { return !keep(t) })
}

func isRetweet(t *Tweet) bool { return t.Original != 0 }

// InsertTweets stores new tweets, with no retweets counted yet.
func (t *Tx) InsertTweets(ctx context.Context, tweets []*Tweet) error {
	err := t.exec(ctx, insert("tl_tweets", "id, batch, seq, retweet_of, user_id, text, media, metadata, external_id, row_key",
		pluck(tweets, tweetID), pluck(tweets, func(t *Tweet) int64 { return t.Batch }), pluck(tweets, func(t *Tweet) int64 { return t.Offset }),
		pluck(tweets, original), pluck(tweets, tweetUser), pluck(tweets, func(t *Tweet) string { return t.Text }),
		pluck(tweets, func(t *Tweet) string { return t.Media }), pluck(tweets, func(t *Tweet) string { return t.Metadata }),
		pluck(tweets, func(t *Tweet) string { return t.External }), pluck(tweets, func(t *Tweet) string { return t.RowKey })))
	if err != nil {
		return err
	}
	return t.insertLookups(ctx, tweets)
}

// insertLookups adds tweets to the lookup tables.
func (t *Tx) insertLookups(ctx context.Context, tweets []*Tweet) error {
	live, deleted := only(tweets, (*Tweet).Live), only(tweets, func(t *Tweet) bool { return !t.Live() })
	retweets := only(live, isRetweet)
	names, named := namesOf(tweets)
	return t.exec(ctx,
		insert("tl_user_tweets", "user_id, id, batch, seq, retweeted_user", pluck(live, tweetUser), pluck(live, tweetID),
			pluck(live, func(t *Tweet) int64 { return t.Batch }), pluck(live, func(t *Tweet) int64 { return t.Offset }),
			pluck(live, func(t *Tweet) string { return t.OriginalUser })),
		insert("tl_deleted_tweets", "user_id, id", pluck(deleted, tweetUser), pluck(deleted, tweetID)),
		insert("tl_retweets", "retweet_of, user_id, id", pluck(retweets, original), pluck(retweets, tweetUser), pluck(retweets, tweetID)),
		insert("tl_tweet_names", "name, id", names, named))
}

// MarkDeleted deletes live tweets softly, at a time in Unix milliseconds.
func (t *Tx) MarkDeleted(ctx context.Context, tweets []*Tweet, at int64) error {
	ids, users, retweets := pluck(tweets, tweetID), pluck(tweets, tweetUser), only(tweets, isRetweet)
	return t.exec(ctx,
		query(`UPDATE tl_tweets SET deleted_at = $2 WHERE id = ANY($1)`, ids, at),
		deleteKeys("tl_user_tweets", "user_id, id", users, ids),
		insert("tl_deleted_tweets", "user_id, id", users, ids),
		deleteKeys("tl_retweets", "retweet_of, user_id", pluck(retweets, original), pluck(retweets, tweetUser)))
}

// Purge removes the rows of deleted tweets.
func (t *Tx) Purge(ctx context.Context, tweets []*Tweet) error {
	names, named := namesOf(tweets)
	return t.exec(ctx,
		query(`DELETE FROM tl_tweets WHERE id = ANY($1)`, pluck(tweets, tweetID)),
		deleteKeys("tl_deleted_tweets", "user_id, id", pluck(tweets, tweetUser), pluck(tweets, tweetID)),
		deleteKeys("tl_tweet_names", "name, id", names, named))
}

// AddRetweets adds n to the retweet count of each of ids.
func (t *Tx) AddRetweets(ctx context.Context, ids []int64, n int64) error {
	return t.exec(ctx, query(`UPDATE tl_tweets SET retweet_count = retweet_count + $2 WHERE id = ANY($1)`, ids, n))
}

// RetweetsOf returns the ids of up to limit live retweets of originals.
func (q Queries) RetweetsOf(ctx context.Context, originals []int64, limit int) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT id FROM tl_retweets WHERE retweet_of = ANY($1) LIMIT $2`, originals, limit))
}

// RetweetsBy returns the id of each user's live retweet of the original beside it, if any.
func (q Queries) RetweetsBy(ctx context.Context, originals []int64, users []string) ([]int64, error) {
	return column[int64](ctx, q, probe("t.id", "tl_retweets", `t.retweet_of = v.original AND t.user_id = v.name`).over("original, name", originals, users))
}
