package write

import (
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

const hashtagCategory, retweetCategory = "hashtag", "retweet"

// maxCountedTagBytes is the longest item that a top-K engine takes.
const maxCountedTagBytes = 512

// Count has the fields of timeline.Count.
type Count struct {
	Category, Item, Spelling, UserID string
	Time                             time.Time
	N                                int64
	Scopes                           string
}

// count tells the hook what a tweet counts for, n times. tags are its hashtags.
func (t *txn) count(tweet *store.Tweet, tags []hashtag.Tag, scopes string, n int64) {
	at := snowflake.Time(tweet.ID)
	if tweet.Original != 0 {
		t.counts = append(t.counts, Count{Category: retweetCategory, Item: strconv.FormatInt(tweet.Original, 10), UserID: tweet.User, Time: at, N: n, Scopes: scopes})
	}
	for _, tag := range tags {
		if len(tag.Key) <= maxCountedTagBytes {
			t.counts = append(t.counts, Count{Category: hashtagCategory, Item: tag.Key, Spelling: tag.Spelling, UserID: tweet.User, Time: at, N: n, Scopes: scopes})
		}
	}
}

// errNotCounted reports the failure of a hook. Whatever its kind, it is not the fault of
// each request in the group.
func errNotCounted(cause error) error {
	return fault.Unavailable.Wrap(cause, "tweets cannot be counted in the trends now")
}

// recount counts tweets n times as responses to the tweets that they point to, whose
// authors must be locked. It adds amounts too.
func (t *txn) recount(amounts map[int64]store.Responses, tweets []*store.Tweet, n int64) error {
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
