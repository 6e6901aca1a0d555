package engagement

import (
	"cmp"
	"context"
	"slices"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxActs is how many of a tweet's newest likes and retweets are kept. The others are only counted.
const maxActs = 256

func userOf(name string) rank.User {
	return rank.User{Key: uint64(changelog.HashUser(name)), Name: name}
}

// tweet is a tweet of the graph, with the key of its group, or else of its author.
type tweet struct {
	rank.Tweet
	source string
}

// load reads those of ids that belong in the graph, with their acts.
func load(ctx context.Context, db *store.DB, ids []int64) ([]*tweet, error) {
	rows, err := db.Recommendable(ctx, ids)
	if err != nil {
		return nil, err
	}
	var found, liked, retweeted []int64
	var keepers []string
	totals := make(map[int64]int64, len(rows))
	for _, row := range rows {
		keepers = append(keepers, row.User, row.Source())
		if found, totals[row.ID] = append(found, row.ID), row.Retweets; row.Retweets > 0 {
			retweeted = append(retweeted, row.ID)
		}
	}
	// Privacy is read from the accounts. A tweet's own row is marked as uncounted only some time after its
	// account has changed, and the log does not say when.
	accounts, err := db.Accounts(ctx, slices.Compact(slices.Sorted(slices.Values(keepers))))
	if err != nil {
		return nil, err
	}
	closed := func(key string) bool { return accounts[key].Protected != 0 || accounts[key].Suspended != 0 }
	counts, err := db.MarkCounts(ctx, found)
	if err != nil {
		return nil, err
	}
	for _, c := range counts {
		if totals[c.Tweet] += c.Likes; c.Likes > 0 {
			liked = append(liked, c.Tweet)
		}
	}
	likes, err := db.NewestLikes(ctx, liked, maxActs)
	if err != nil {
		return nil, err
	}
	retweets, err := db.NewestRetweets(ctx, retweeted, maxActs)
	if err != nil {
		return nil, err
	}
	acts := map[int64][]store.Listed{}
	for _, act := range append(likes, retweets...) {
		acts[act.Tweet] = append(acts[act.Tweet], act)
	}
	tweets := make([]*tweet, len(rows))
	for i, row := range rows {
		tweets[i] = newTweet(&row, acts[row.ID], totals[row.ID])
		tweets[i].Private = closed(row.User) || closed(row.Source())
	}
	return tweets, nil
}

// newTweet keeps the newest of a tweet's likes and retweets, of which it has total.
func newTweet(row *store.Tweet, acts []store.Listed, total int64) *tweet {
	slices.SortFunc(acts, func(a, b store.Listed) int { return cmp.Compare(b.Order, a.Order) })
	acts = acts[:min(len(acts), maxActs)]
	t := rank.Tweet{ID: row.ID, At: snowflake.Time(row.ID).UnixMilli(), Author: userOf(row.User),
		Acts: make([]rank.Act, 0, len(acts)), Earlier: max(total-int64(len(acts)), 0)}
	counted := map[string]bool{row.User: true}
	for _, act := range acts {
		if !counted[act.User] {
			counted[act.User], t.Acts = true, append(t.Acts, rank.Act{User: userOf(act.User), At: snowflake.Time(act.Order).UnixMilli()})
		}
	}
	return &tweet{t, row.Source()}
}
