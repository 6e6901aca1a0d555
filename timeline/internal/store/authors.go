package store

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/span"
)

// Authored is a row of tl_user_tweets: a live tweet, without its content.
type Authored struct {
	User string
	ID   int64
	Place
	// OriginalUser is the author of the original, if the tweet is a retweet.
	OriginalUser string
}

// ofEach selects columns of the tweets t that a subquery picks for each author in v.
func ofEach(columns, picked, end string, args ...any) statement {
	const from = ` FROM tl_user_tweets WHERE user_id = v.author AND `
	s := query(`SELECT v.author, `+columns+` FROM v CROSS JOIN LATERAL (SELECT *`+from+picked+`) t `+end, args...)
	s.sqlite = `SELECT v.author, ` + columns + ` FROM v CROSS JOIN tl_user_tweets t WHERE t.user_id = v.author AND t.id IN (SELECT id` + from + picked + `) ` + end
	return s
}

// Newest returns the newest n tweets of authors between two ids, without retweets
// of hidden users.
//
// Asking each author for n would read n times as many index entries as there are
// authors. So it first asks each for a few, and then goes back only to those all
// of whose few made the cut, and only as far as the cut.
func (q Queries) Newest(ctx context.Context, authors, hidden []string, before, after int64, n int) (span.Span, error) {
	shown := `retweeted_user NOT IN (SELECT unnest($5::text[]))`
	if !q.postgres {
		shown = `NOT retweeted_user = ANY($5)`
	}
	var prolific []string
	newest := func(authors []string, after int64, each int) (span.Span, error) {
		var author string
		var id int64
		var ids []int64
		taken := map[string]int{}
		err := q.each(ctx, ofEach("t.id", `id < $1 AND id > $2 AND `+shown+` ORDER BY id DESC LIMIT $3`, `ORDER BY t.id DESC LIMIT $4`,
			before, after, each, n+1, hidden).over("author", authors), func() {
			ids = append(ids, id)
			if taken[author]++; taken[author] == each {
				prolific = append(prolific, author)
			}
		}, &author, &id)
		return span.Span{IDs: ids, Floor: after}.First(n), err
	}
	few := min(n+1, 2+2*n/max(len(authors), 1))
	rough, err := newest(authors, after, few)
	if err != nil || few > n {
		return rough, err
	}
	rest, err := newest(prolific, rough.Floor, n+1)
	return span.Merge(before, n, rough, rest), err
}

// NewestOfEach returns each author's newest n tweets, newest first, without their places.
func (q Queries) NewestOfEach(ctx context.Context, authors []string, n int) (map[string][]Authored, error) {
	found := map[string][]Authored{}
	var a Authored
	return found, q.each(ctx, ofEach("t.id, t.retweeted_user", `true ORDER BY id DESC LIMIT $1`, `ORDER BY t.id DESC`, n).over("author", authors),
		func() { found[a.User] = append(found[a.User], a) }, &a.User, &a.ID, &a.OriginalUser)
}

// PublishedAfter returns, for each author, the oldest n tweets above the id beside
// it that have a place in the log. They are located, and in no set order.
func (q Queries) PublishedAfter(ctx context.Context, authors []string, ids []int64, n int) (found []*Authored, err error) {
	var a Authored
	err = q.each(ctx, ofEach("t.id, t.batch, t.seq, t.retweeted_user", `id > v.above AND seq <> 0 ORDER BY id LIMIT $1`, ``, n).over("author, above", authors, ids),
		func() { found = append(found, new(a)) }, &a.User, &a.ID, &a.Batch, &a.Offset, &a.OriginalUser)
	if err != nil {
		return nil, err
	}
	return found, q.Locate(ctx, pluck(found, func(a *Authored) *Place { return &a.Place }))
}

// TweetsBy returns the newest n of a user's live tweets between two ids.
func (q Queries) TweetsBy(ctx context.Context, user string, retweets bool, before, after int64, n int) (span.Span, error) {
	ids, err := column[int64](ctx, q, query(`SELECT id FROM tl_user_tweets WHERE user_id = $1 AND id < $2 AND id > $3
		AND ($4 OR retweeted_user = '') ORDER BY id DESC LIMIT $5`, user, before, after, retweets, n+1))
	return span.Span{IDs: ids, Floor: after}.First(n), err
}

// DeletedBy returns the ids of up to limit of a user's deleted tweets.
func (q Queries) DeletedBy(ctx context.Context, user string, limit int) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT id FROM tl_deleted_tweets WHERE user_id = $1 LIMIT $2`, user, limit))
}
