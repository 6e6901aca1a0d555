package store

import (
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/span"
)

// Authored is a row of tl_user_tweets: a live tweet under its source, without its content.
type Authored struct {
	Source string
	ID     int64
	Place
	// Cited and Replied are as the methods of Tweet give them.
	Cited, Replied string
}

// authoredColumns returns the rows of tl_user_tweets for tweets.
func authoredColumns(tweets []*Tweet) []any {
	rows := make([][]any, 0, len(tweets))
	for _, t := range tweets {
		if rows = append(rows, []any{t.Source(), t.ID, t.Batch, t.Offset, t.Cited(), t.Replied(), t.FollowersOnly, false}); t.Group != "" {
			rows = append(rows, []any{t.User, t.ID, t.Batch, t.Offset, "", t.Replied(), t.FollowersOnly, true})
		}
	}
	return transpose(rows)
}

// ofEach builds a statement that selects columns of tl_user_tweets t for each source in the table v. picked
// is the condition, order and limit that choose one source's rows, and end follows the whole query.
func ofEach(columns, picked, end string, args ...any) statement {
	const from = ` FROM tl_user_tweets WHERE user_id = v.author AND grouped = 0 AND `
	s := query(`SELECT v.author, `+columns+` FROM v CROSS JOIN LATERAL (SELECT *`+from+picked+`) t `+end, args...)
	s.sqlite = `SELECT v.author, ` + columns + ` FROM v CROSS JOIN tl_user_tweets t WHERE t.user_id = v.author AND t.id IN (SELECT id` + from + picked + `) ` + end
	return s
}

// HomeFilter holds the accounts by which a query leaves out the tweets that do not belong in a home.
type HomeFilter struct {
	// Included are the reader and the accounts that the reader follows, without those in Hidden.
	Included []string
	// Hidden are the users whom the reader mutes or blocks, and those who block the reader.
	Hidden []string
}

// maxFilterOnCitus bounds the names that are sent along with each source's query.
const maxFilterOnCitus = 256

// keeps returns the filter as a Go function of the users whom a tweet cites and replies to.
func (s HomeFilter) keeps() func(cited, replied string) bool {
	hidden, included := slices.Sorted(slices.Values(s.Hidden)), slices.Sorted(slices.Values(s.Included))
	in := func(names []string, name string) bool { _, found := slices.BinarySearch(names, name); return found }
	return func(cited, replied string) bool {
		return !in(hidden, cited) && (replied == "" || (in(included, replied) && (cited == "" || in(included, cited))))
	}
}

// Newest returns the newest n tweets of some authors between two ids. It leaves out tweets that cite a hidden
// user, and replies unless both authors are included.
//
// Asking every author for n tweets would read n index entries for each author. So Newest first asks each
// author for a few. It then goes back only to the authors whose few were all among the newest n, and reads
// only down to the oldest of those n.
func (q Queries) Newest(ctx context.Context, authors []string, filter HomeFilter, before, after int64, n int) (span.Span, error) {
	hidden, included := `IN (SELECT unnest($5::text[]))`, `IN (SELECT unnest($6::text[]))`
	if !q.postgres {
		hidden, included = `= ANY($5)`, `= ANY($6)`
	}
	shown := `NOT cited_user ` + hidden + ` AND (replied_user = '' OR (replied_user ` + included + ` AND (cited_user = '' OR cited_user ` + included + `)))`
	var author, cited, replied string
	var id int64
	columns, dest := "t.id", []any{&author, &id}
	filterArgs, keeps := []any{filter.Hidden, filter.Included}, func(string, string) bool { return true }
	if q.citus && len(filter.Hidden)+len(filter.Included) > maxFilterOnCitus { // The filter is applied in Go instead, so the span may be short.
		shown, filterArgs, keeps = `true`, nil, filter.keeps()
		columns, dest = "t.id, t.cited_user, t.replied_user", append(dest, &cited, &replied)
	}
	var prolific []string
	var dropped []int64
	newest := func(authors []string, after int64, each int) (span.Span, error) {
		var ids []int64
		taken := map[string]int{}
		err := q.each(ctx, ofEach(columns, `id < $1 AND id > $2 AND `+shown+` ORDER BY id DESC LIMIT $3`, `ORDER BY t.id DESC LIMIT $4`,
			append([]any{before, after, each, n + 1}, filterArgs...)...).over("author", authors), func() {
			if ids = append(ids, id); !keeps(cited, replied) {
				dropped = append(dropped, id)
			}
			if taken[author]++; taken[author] == each {
				prolific = append(prolific, author)
			}
		}, dest...)
		return span.Span{IDs: ids, Floor: after}.First(n), err
	}
	few := min(n+1, 2+2*n/max(len(authors), 1))
	rough, err := newest(authors, after, few)
	if err != nil || few > n {
		return rough.Without(span.Of(dropped, 0)), err
	}
	rest, err := newest(prolific, rough.Floor, n+1)
	return span.Merge(before, n, rough, rest).Without(span.Of(dropped, 0)), err
}

// NewestOfEach returns each author's newest n tweets, newest first, without their places.
func (q Queries) NewestOfEach(ctx context.Context, authors []string, n int) (map[string][]Authored, error) {
	found := map[string][]Authored{}
	var a Authored
	return found, q.each(ctx, ofEach("t.id, t.cited_user, t.replied_user", `true ORDER BY id DESC LIMIT $1`, `ORDER BY t.id DESC`, n).over("author", authors),
		func() { found[a.Source] = append(found[a.Source], a) }, &a.Source, &a.ID, &a.Cited, &a.Replied)
}

// PublishedAfter returns, for each author, the oldest n tweets that are above the id at the same index and
// have a Place in the log. Each Offset is a change number. The tweets are in no set order.
func (q Queries) PublishedAfter(ctx context.Context, authors []string, ids []int64, n int) (found []*Authored, err error) {
	var a Authored
	err = q.each(ctx, ofEach("t.id, t.batch, t.seq, t.cited_user, t.replied_user", `id > v.above AND seq <> 0 ORDER BY id LIMIT $1`, ``, n).over("author, above", authors, ids),
		func() { found = append(found, new(a)) }, &a.Source, &a.ID, &a.Batch, &a.Offset, &a.Cited, &a.Replied)
	if err != nil {
		return nil, err
	}
	return found, q.locate(ctx, pluck(found, func(a *Authored) *Place { return &a.Place }))
}

// Without says which of an account's tweets to leave out.
type Without struct{ Retweets, FollowersOnly bool }

// TweetsBy returns the newest n live tweets of a user or a group between two ids.
func (q Queries) TweetsBy(ctx context.Context, key string, without Without, before, after int64, n int) (span.Span, error) {
	ids, err := column[int64](ctx, q, query(`SELECT id FROM tl_user_tweets WHERE user_id = $1 AND id < $2 AND id > $3
		AND NOT ($4 AND cited_user <> '') AND NOT ($5 AND followers_only <> 0) ORDER BY id DESC LIMIT $6`,
		key, before, after, without.Retweets, without.FollowersOnly, n+1))
	return span.Span{IDs: ids, Floor: after}.First(n), err
}

// DeletedBy returns the ids of up to limit of a user's deleted tweets.
func (q Queries) DeletedBy(ctx context.Context, user string, limit int) ([]int64, error) {
	return column[int64](ctx, q, query(`SELECT id FROM tl_deleted_tweets WHERE user_id = $1 LIMIT $2`, user, limit))
}
