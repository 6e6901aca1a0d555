package write

import (
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// maxCountedTagBytes is the longest item that a top-K engine takes.
const maxCountedTagBytes = 512

// Count has the fields of timeline.Count.
type Count struct {
	Category, Item, Spelling, UserID string
	Time                             time.Time
	N                                int64
}

// count tells the hook what a tweet counts for, n times. tags are its hashtags.
func (t *txn) count(tweet *store.Tweet, tags []hashtag.Tag, n int64) {
	at := snowflake.Time(tweet.ID)
	if tweet.Original != 0 {
		t.counts = append(t.counts, Count{Category: "retweet", Item: strconv.FormatInt(tweet.Original, 10), UserID: tweet.User, Time: at, N: n})
	}
	for _, tag := range tags {
		if len(tag.Key) <= maxCountedTagBytes {
			t.counts = append(t.counts, Count{Category: "hashtag", Item: tag.Key, Spelling: tag.Spelling, UserID: tweet.User, Time: at, N: n})
		}
	}
}

// recount adds to the retweet counts of originals, whose authors must be locked.
func (t *txn) recount(amounts map[int64]int64) error {
	byAmount := map[int64][]int64{}
	for id, n := range amounts {
		byAmount[n] = append(byAmount[n], id)
		t.log(changelog.Change{Kind: changelog.Recounted, Tweet: id})
	}
	for n, ids := range byAmount {
		if err := t.AddRetweets(t.ctx, ids, n); err != nil {
			return err
		}
	}
	return nil
}
