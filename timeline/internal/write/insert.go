package write

import (
	"cmp"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// insertPosts stores new tweets with their counts and changes. Imported tweets get
// their search terms here; the index's consumer finds the others in the log.
func (t *txn) insertPosts(posts []*Post, known *knownTweets) error {
	tweets := make([]*store.Tweet, len(posts))
	var postings search.Postings
	var dependents []store.Dependent
	var counted []countable
	var kept, tallied []int64
	for i, p := range posts {
		tweet := &p.tweet
		tweets[i], dependents = tweet, appendDependents(dependents, tweet, p.Original)
		if t.addTweets(tweet, 1); !tweet.Uncounted {
			counted = append(counted, countable{tweet, p.Original, p.tags})
		}
		if p.keepsID() {
			kept = append(kept, tweet.ID)
		}
		if p.imported {
			postings.Add(tweet.ID, p.terms)
			if t.logRewritten(tweet.Source()); t.mayBeTallied(tweet) {
				tallied = append(tallied, tweet.ID)
			}
		} else if t.logPosted(tweet, p.tags); tweet.Batch != 0 {
			for _, s := range subjectsOf(tweet, known.byID) {
				t.logAct(tweet.User, s, true)
			}
		}
	}
	t.logRecounted(tallied)
	// An import can bring a tweet after its replies and quotes.
	responses, err := t.CountResponses(t.ctx, kept)
	if err != nil {
		return err
	}
	return cmp.Or(t.InsertTweets(t.ctx, tweets), t.InsertDependents(t.ctx, dependents), t.InsertBlocks(t.ctx, postings.Blocks()),
		t.updateResponseCounts(responses, tweets, 1), t.countInTrends(counted))
}

// mayBeTallied reports whether a new tweet may have links or phrases to count. It spares
// the log, and its consumer, most of an import of history.
func (t *txn) mayBeTallied(tweet *store.Tweet) bool {
	recent := t.began.Now.Sub(snowflake.Time(tweet.ID)) < phrase.Life
	return !tweet.Uncounted && tweet.Original == 0 && (recent || len(hashtag.Links(tweet.Text)) > 0)
}

func (t *txn) logRecounted(ids []int64) {
	t.changes = append(t.changes, changelog.RecountedChanges(ids)...)
}

// addTweets counts a tweet n times for its author, and for its group.
func (t *txn) addTweets(tweet *store.Tweet, n int64) {
	if t.accounts[tweet.User].Tweets += n; tweet.Group != "" {
		t.accounts[tweet.Source()].Tweets += n
	}
}

func appendDependents(dependents []store.Dependent, tweet, original *store.Tweet) []store.Dependent {
	for _, g := range gatesOf(tweet, original) {
		if g.Keeper != tweet.User && g.Keeper != tweet.Source() && g.Keeper != store.Nobody {
			dependents = append(dependents, store.Dependent{Keeper: g.Keeper, ID: tweet.ID})
		}
	}
	return dependents
}

// logRewritten voids the cached timelines of an author's followers, which are
// rebuilt when they are next read.
func (t *txn) logRewritten(user string) {
	if a := t.accounts[user]; !a.rewritten {
		a.rewritten = true
		t.log(changelog.Change{Kind: changelog.Rewritten, User: user, Audience: a.audience()})
	}
}

func (t *txn) logPosted(tweet *store.Tweet, tags []hashtag.Tag) {
	source := t.accounts[tweet.Source()]
	if source.Pulled == 0 && source.Followers >= t.config.CelebrityThreshold {
		t.logRewritten(tweet.Source())
		source.Pulled = 1
	}
	c := changelog.Change{Kind: changelog.Posted, User: tweet.Source(), Tweet: tweet.ID, Audience: source.audience(), Ties: changelog.TiesOf(tweet)}
	if replied := t.accounts[tweet.Replied()]; replied != nil && replied != source && c.Audience > 0 && replied.Followers <= changelog.MaxCompared(c.Audience) {
		c.Other = tweet.Replied()
	}
	offset := t.log(c)
	t.logTagged(tweet, tags)
	at := snowflake.Time(tweet.ID).UnixMilli()
	if t.entry.At-at > check.ClockAllowance.Milliseconds() { // A backfill, which polls must not find.
		return
	}
	e := &t.entry
	if e.Batch == 0 {
		e.Batch, e.Earliest = tweet.ID, at
	}
	e.Earliest, e.Latest = min(e.Earliest, at), max(e.Latest, at)
	tweet.Place = store.Place{Batch: e.Batch, Offset: offset}
}
