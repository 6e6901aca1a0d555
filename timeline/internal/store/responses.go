package store

import "context"

// The kinds of row in tl_responses.
const (
	replyResponse int64 = 1 + iota
	quoteResponse
)

// Responses counts what answers a tweet, or is an amount to add to that.
type Responses struct{ Retweets, Replies, Quotes int64 }

// Listed is an entry of a list: a tweet, a user or both. Order is the number that the list is sorted by.
type Listed struct {
	Order, Tweet int64
	User         string
}

func (q Queries) listed(ctx context.Context, s statement) ([]Listed, error) {
	var l Listed
	return rowsOf(ctx, q, s, &l, &l.Order, &l.Tweet, &l.User)
}

const responseKey = "tweet_id, kind, id"

// responseColumns returns the rows of tl_responses for tweets.
func responseColumns(tweets []*Tweet) []any {
	var rows [][]any
	for _, t := range tweets {
		if t.ReplyTo != 0 {
			rows = append(rows, []any{t.ReplyTo, replyResponse, t.ID})
		}
		if t.QuoteOf != 0 {
			rows = append(rows, []any{t.QuoteOf, quoteResponse, t.ID})
		}
	}
	return transpose(rows)
}

// AddResponses adds an amount to the counts of each of ids.
func (t *Tx) AddResponses(ctx context.Context, ids []int64, n Responses) error {
	return t.exec(ctx, query(`UPDATE tl_tweets SET retweet_count = retweet_count + $2, reply_count = reply_count + $3, quote_count = quote_count + $4
		WHERE id = ANY($1)`, ids, n.Retweets, n.Replies, n.Quotes))
}

// CountResponses counts the stored replies and quotes of those of ids that have any.
func (q Queries) CountResponses(ctx context.Context, ids []int64) (map[int64]Responses, error) {
	found := map[int64]Responses{}
	var id int64
	var n Responses
	return found, q.each(ctx, query(`SELECT tweet_id, count(*) FILTER (WHERE kind = $2), count(*) FILTER (WHERE kind = $3)
		FROM tl_responses WHERE tweet_id = ANY($1) GROUP BY tweet_id`, ids, replyResponse, quoteResponse), func() { found[id] = n }, &id, &n.Replies, &n.Quotes)
}

// Replies returns the oldest n live replies to a tweet that are above an id.
func (q Queries) Replies(ctx context.Context, parent, after int64, n int) ([]Listed, error) {
	return q.listed(ctx, query(`SELECT id, id, '' FROM tl_responses WHERE tweet_id = $1 AND kind = $2 AND id > $3 ORDER BY 1 LIMIT $4`, parent, replyResponse, after, n))
}

// Retweets returns the newest n live retweets of a tweet that are below an id, with their authors.
func (q Queries) Retweets(ctx context.Context, original, before int64, n int) ([]Listed, error) {
	return q.listed(ctx, query(`SELECT id, id, user_id FROM tl_retweets WHERE retweet_of = $1 AND id < $2 ORDER BY 1 DESC LIMIT $3`, original, before, n))
}

// Retweet is a row of tl_retweets.
type Retweet struct {
	Original, ID int64
	User         string
}

func (q Queries) retweets(ctx context.Context, s statement) ([]Retweet, error) {
	var r Retweet
	return rowsOf(ctx, q, s, &r, &r.Original, &r.ID, &r.User)
}

// RetweetsOf returns up to limit live retweets of originals.
func (q Queries) RetweetsOf(ctx context.Context, originals []int64, limit int) ([]Retweet, error) {
	return q.retweets(ctx, query(`SELECT retweet_of, id, user_id FROM tl_retweets WHERE retweet_of = ANY($1) LIMIT $2`, originals, limit))
}

// RetweetsBy returns each user's live retweet of the original at the same index, if there is one.
func (q Queries) RetweetsBy(ctx context.Context, originals []int64, users []string) ([]Retweet, error) {
	return q.retweets(ctx, probe("t.retweet_of, t.id, t.user_id", "tl_retweets", `t.retweet_of = v.original AND t.user_id = v.name`).over("original, name", originals, users))
}

// RetweetIDs returns the ids of retweets.
func RetweetIDs(retweets []Retweet) []int64 {
	return pluck(retweets, func(r Retweet) int64 { return r.ID })
}
