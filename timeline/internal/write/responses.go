package write

import (
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

// updateResponseCounts adds n to the count of retweets, replies or quotes of each tweet that one of tweets
// points to. It also adds amounts, which are by tweet id. The authors of the counted tweets must be locked.
func (t *txn) updateResponseCounts(amounts map[int64]store.Responses, tweets []*store.Tweet, n int64) error {
	add := func(id int64, more store.Responses) {
		if a := amounts[id]; id != 0 {
			amounts[id] = store.Responses{Retweets: a.Retweets + more.Retweets, Replies: a.Replies + more.Replies, Quotes: a.Quotes + more.Quotes}
		}
	}
	for _, tweet := range tweets {
		add(tweet.Original, store.Responses{Retweets: n})
		add(tweet.ReplyTo, store.Responses{Replies: n})
		add(tweet.QuoteOf, store.Responses{Quotes: n})
	}
	byAmount := map[store.Responses][]int64{}
	for id, amount := range amounts {
		byAmount[amount] = append(byAmount[amount], id)
		t.log(changelog.Change{Kind: changelog.Altered, Tweet: id})
	}
	for amount, ids := range byAmount {
		if err := t.AddResponses(t.ctx, ids, amount); err != nil {
			return err
		}
	}
	return nil
}
