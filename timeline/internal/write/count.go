package write

import (
	"strconv"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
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

// count queues a tweet's hashtags, or its retweet, for the hook, with the amount n.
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

// errNotCounted reports the failure of a hook. The error is always Unavailable, because the hook fails for
// the whole transaction, and no one request is to blame.
func errNotCounted(cause error) error {
	return fault.Unavailable.Wrap(cause, "tweets cannot be counted in the trends now")
}

// countable is a public tweet, with its original if it is a retweet, and its hashtags.
type countable struct {
	tweet, original *store.Tweet
	tags            []hashtag.Tag
}

// countInTrends counts tweets in the trends, and stores the scopes that they are counted in.
func (t *txn) countInTrends(posts []countable) error {
	scopes := map[int64]string{}
	// Every transaction takes the categories in this order, since choosing may lock them.
	for _, category := range []string{hashtagCategory, retweetCategory} {
		if err := t.chooseScopes(category, posts, scopes); err != nil {
			return err
		}
	}
	for _, p := range posts {
		t.count(p.tweet, p.tags, scopes[p.tweet.ID], 1)
	}
	return nil
}

// retract takes back what tweets gave to the trends, in the scopes that they were counted in.
func (t *txn) retract(tweets []*store.Tweet) error {
	tagsOf, err := t.countedTags(tweets)
	if err != nil {
		return err
	}
	return t.retractTags(tweets, tagsOf)
}

// retractTags does what retract does, for a caller that already knows by which hashtags the tweets were
// counted.
func (t *txn) retractTags(tweets []*store.Tweet, tagsOf func(*store.Tweet) []hashtag.Tag) error {
	var ids []int64
	for _, tweet := range tweets {
		if tweet.Metadata != "" || tweet.Original != 0 {
			ids = append(ids, tweet.ID)
		}
	}
	scopes, err := t.TakeScopes(t.ctx, ids)
	for _, tweet := range tweets {
		if !tweet.Uncounted {
			t.count(tweet, tagsOf(tweet), scopes[tweet.ID], -1)
		}
	}
	return err
}
