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
	Original, ReplyTo, QuoteOf  int64
	// Group is a group's id. Ancestry and Mentions are lists, which methods read and set.
	Group, Ancestry, Mentions string
	FollowersOnly             bool
	// Uncounted says that the tweet is kept out of the trends, because it is not public.
	Uncounted bool
	Responses
	// EditedAt and DeletedAt are in Unix milliseconds.
	Edits, EditedAt, DeletedAt int64
	// OriginalUser is the author of Original. InsertTweets needs it; no query sets it.
	OriginalUser string
}

// Live reports whether the tweet exists and is not deleted.
func (t *Tweet) Live() bool { return t != nil && t.DeletedAt == 0 }

// Place says where a tweet's change is in the log. A transaction does not know its change numbers until it
// commits, so it stores an Offset from the start of its Batch, and tl_batches records where each batch
// starts. The batch 0 starts at the start of the log. Imports and backfills, which polls must not find, have
// the zero Place.
type Place struct{ Batch, Offset int64 }

// locate moves places into the batch 0, so that each Offset is a number in the log.
func (q Queries) locate(ctx context.Context, places []*Place) error {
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

const selectTweets = `SELECT id, batch, seq, user_id, text, media, metadata, external_id, row_key, retweet_of, reply_to, quote_of, group_id, ancestry,
	mentions, followers_only <> 0, uncounted <> 0, retweet_count, reply_count, quote_count, edits, edited_at, deleted_at FROM tl_tweets `

func (q Queries) tweets(ctx context.Context, s statement) (found []*Tweet, err error) {
	var t Tweet
	err = q.each(ctx, s, func() { found = append(found, new(t)) },
		&t.ID, &t.Batch, &t.Offset, &t.User, &t.Text, &t.Media, &t.Metadata, &t.External, &t.RowKey, &t.Original, &t.ReplyTo, &t.QuoteOf, &t.Group, &t.Ancestry,
		&t.Mentions, &t.FollowersOnly, &t.Uncounted, &t.Retweets, &t.Replies, &t.Quotes, &t.Edits, &t.EditedAt, &t.DeletedAt)
	return found, err
}

func (q Queries) located(ctx context.Context, s statement) ([]*Tweet, error) {
	found, err := q.tweets(ctx, s)
	if err != nil {
		return nil, err
	}
	return found, q.locate(ctx, pluck(found, func(t *Tweet) *Place { return &t.Place }))
}

// Tweets returns those of ids that are stored, deleted ones too, in no set order.
func (q Queries) Tweets(ctx context.Context, ids []int64) ([]*Tweet, error) {
	return q.tweets(ctx, query(selectTweets+`WHERE id = ANY($1)`, ids))
}

// RetweetsAmong returns those of ids that are retweets, deleted ones too, by id.
func (q Queries) RetweetsAmong(ctx context.Context, ids []int64) (map[int64]*Tweet, error) {
	rows, err := q.tweets(ctx, query(selectTweets+`WHERE id = ANY($1) AND retweet_of <> 0`, ids))
	found := make(map[int64]*Tweet, len(rows))
	for _, t := range rows {
		found[t.ID] = t
	}
	return found, err
}

// LocatedTweets returns what Tweets does, with each Offset turned into a change number.
func (q Queries) LocatedTweets(ctx context.Context, ids []int64) ([]*Tweet, error) {
	return q.located(ctx, query(selectTweets+`WHERE id = ANY($1)`, ids))
}

// TweetsAfter returns the next live originals, or else retweets, in the order of their ids. Each Offset is a
// change number.
func (q Queries) TweetsAfter(ctx context.Context, id int64, retweets bool, limit int) ([]*Tweet, error) {
	return q.located(ctx, query(selectTweets+`WHERE id > $1 AND deleted_at = 0 AND (retweet_of <> 0) = $2 ORDER BY id LIMIT $3`, id, retweets, limit))
}

// Texts returns the text of those of ids that are live.
func (q Queries) Texts(ctx context.Context, ids []int64) (map[int64]string, error) {
	return keyed[int64, string](ctx, q, query(`SELECT id, text FROM tl_tweets WHERE id = ANY($1) AND deleted_at = 0`, ids))
}

// Authors returns those of ids that are stored, by id, with only their authors and when they were deleted.
func (q Queries) Authors(ctx context.Context, ids []int64) (map[int64]*Tweet, error) {
	found := map[int64]*Tweet{}
	var t Tweet
	return found, q.each(ctx, query(`SELECT id, user_id, deleted_at FROM tl_tweets WHERE id = ANY($1)`, ids), func() { found[t.ID] = new(t) }, &t.ID, &t.User, &t.DeletedAt)
}

// TweetIDs returns the ids of tweets.
func TweetIDs(tweets []*Tweet) []int64 { return pluck(tweets, func(t *Tweet) int64 { return t.ID }) }

func tweetUser(t *Tweet) string { return t.User }
func original(t *Tweet) int64   { return t.Original }

func only(tweets []*Tweet, keep func(*Tweet) bool) []*Tweet {
	return slices.DeleteFunc(slices.Clone(tweets), func(t *Tweet) bool { return !keep(t) })
}

func isRetweet(t *Tweet) bool { return t.Original != 0 }

// InsertTweets stores new tweets, with no responses counted yet.
func (t *Tx) InsertTweets(ctx context.Context, tweets []*Tweet) error {
	err := t.exec(ctx, insert("tl_tweets", `id, batch, seq, user_id, text, media, metadata, external_id, row_key,
		retweet_of, reply_to, quote_of, group_id, ancestry, mentions, followers_only, uncounted, edited_at`, columnsOf(tweets, func(t *Tweet) []any {
		return []any{t.ID, t.Batch, t.Offset, t.User, t.Text, t.Media, t.Metadata, t.External, t.RowKey,
			t.Original, t.ReplyTo, t.QuoteOf, t.Group, t.Ancestry, t.Mentions, t.FollowersOnly, t.Uncounted, t.EditedAt}
	})...))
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
		insert("tl_user_tweets", "user_id, id, batch, seq, cited_user, replied_user, followers_only, grouped", authoredColumns(live)...),
		insert("tl_responses", responseKey, responseColumns(live)...),
		insert("tl_deleted_tweets", "user_id, id", pluck(deleted, tweetUser), TweetIDs(deleted)),
		insert("tl_retweets", "retweet_of, user_id, id", pluck(retweets, original), pluck(retweets, tweetUser), TweetIDs(retweets)),
		insert("tl_tweet_names", "name, id", names, named))
}

// MarkDeleted deletes live tweets softly, at a time in Unix milliseconds.
func (t *Tx) MarkDeleted(ctx context.Context, tweets []*Tweet, at int64) error {
	ids, users, retweets := TweetIDs(tweets), pluck(tweets, tweetUser), only(tweets, isRetweet)
	return t.exec(ctx,
		query(`UPDATE tl_tweets SET deleted_at = $2 WHERE id = ANY($1)`, ids, at),
		deleteKeys("tl_user_tweets", "user_id, id", slices.Concat(users, pluck(tweets, (*Tweet).Source)), slices.Concat(ids, ids)),
		deleteKeys("tl_responses", responseKey, responseColumns(tweets)...),
		insert("tl_deleted_tweets", "user_id, id", users, ids),
		deleteKeys("tl_retweets", "retweet_of, user_id", pluck(retweets, original), pluck(retweets, tweetUser)))
}

// Purge removes the rows of deleted tweets.
func (t *Tx) Purge(ctx context.Context, tweets []*Tweet) error {
	names, named := namesOf(tweets)
	return t.exec(ctx,
		query(`DELETE FROM tl_tweets WHERE id = ANY($1)`, TweetIDs(tweets)),
		query(`DELETE FROM tl_outdated WHERE id = ANY($1)`, TweetIDs(tweets)),
		deleteKeys("tl_deleted_tweets", "user_id, id", pluck(tweets, tweetUser), TweetIDs(tweets)),
		deleteKeys("tl_tweet_names", "name, id", names, named))
}

// SetUncounted records whether tweets are kept out of the trends.
func (t *Tx) SetUncounted(ctx context.Context, tweets []*Tweet, uncounted bool) error {
	return t.exec(ctx, query(`UPDATE tl_tweets SET uncounted = $2 WHERE id = ANY($1)`, TweetIDs(tweets), Bit(uncounted)))
}
