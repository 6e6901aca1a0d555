package timeline

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/snowflake"
)

func TestTweetSurvivesARestoredSnapshot(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.say("bob", "before")
		w.warm("ann")
		w.must(w.rdb.Save(w.ctx).Err())
		after := w.say("bob", "after")
		w.sync()
		w.server.Restart()
		w.wantHome("ann", "after", "before")
		w.sync()
		if !slices.Contains(w.cachedIDs("ann"), after.ID.String()) {
			w.t.Fatal("fan-out did not deliver the lost tweet again")
		}
		w.wantHome("ann", "after", "before")
	})
}

func TestEvictedTimelineKeepsItsOldTweets(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.say("bob", "old")
		w.warm("ann")
		w.must(w.rdb.Del(w.ctx, w.keys().Timeline("ann")).Err())
		w.say("bob", "new")
		w.sync()
		w.wantHome("ann", "new", "old")
	})
}

func TestNoHoleAfterAnOutage(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.warm("ann")
		first := w.sayMany("bob", "first", 5)
		w.sync()
		w.must(w.rdb.Save(w.ctx).Err())
		w.server.Kill()
		second := w.sayMany("bob", "second", 5)
		w.wantHome("ann", slices.Concat(second, first)...)
		w.server.Restart()
		third := w.sayMany("bob", "third", 5)
		w.sync()
		w.warm("ann")
		w.wantHome("ann", slices.Concat(third, second, first)...)
	})
}

func TestPagingThroughAThousand(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "u0", "u1", "u2")
		rows, want := make([]TweetRow, 1000), make([]string, 1000)
		for i := range rows {
			want[i] = fmt.Sprint("t", i)
			rows[i] = TweetRow{UserID: fmt.Sprint("u", i%3), Text: want[i], CreatedAt: noon.Add(-time.Duration(i) * time.Second)}
		}
		_, err := w.ImportTweets(w.ctx, rows, false)
		w.must(err)
		w.wantHome("ann", want...)
		w.want(w.all(w.Home, "ann", Query{Limit: 200}), want...)
	})
}

func TestHiddenTweetsDoNotShortenAPage(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.must(w.Mute(w.ctx, "ann", "cy"))
		want := w.sayMany("bob", "seen", 25)
		w.warm("ann")
		for i := range 25 {
			w.retweet("bob", w.say("cy", fmt.Sprint("muted", i)))
			w.must(w.Delete(w.ctx, "", w.say("bob", "deleted").ID.String()))
		}
		w.want(w.home("ann", Query{Limit: 20}).Tweets, want[:20]...)
	})
}

func TestSinceIDReachesEveryNewTweet(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		old := w.say("bob", "old news")
		pollID := w.home("ann", Query{}).PollID
		want := w.sayMany("bob", "news ", 30)
		for _, since := range []string{old.ID.String(), pollID} {
			w.want(w.all(w.Home, "ann", Query{SinceID: since, Limit: 20}), want...)
			w.want(w.all(w.UserTweets, "bob", Query{SinceID: since, Limit: 20}), want...)
			w.want(w.all(w.Search, "news", Query{SinceID: since, Limit: 20}), want...)
			// The cursor alone remembers where to stop.
			first := w.home("ann", Query{SinceID: since, Limit: 20})
			w.want(w.home("ann", Query{Cursor: first.NextCursor}).Tweets, want[20:]...)
		}
	})
}

func TestPollFindsAnOlderTweetThatCameLater(t *testing.T) {
	for name, tail := range map[string]int{"in the tail": 0, "past the tail": 1} {
		t.Run(name, func(t *testing.T) {
			eachStore(t, Options{tailLength: tail}, func(w *world) {
				slow := w.another(Options{Now: func() time.Time { return noon.Add(-time.Hour) }})
				w.follow("ann", "bob", "cy")
				b := w.say("bob", "B")
				pollID := w.home("ann", Query{}).PollID
				if a := slow.say("cy", "A"); a.ID > b.ID {
					w.t.Fatal("A is meant to be the older")
				}
				w.sayMany("nobody", "noise", 3)
				page := w.home("ann", Query{SinceID: pollID})
				w.want(page.Tweets, "A")
				w.want(w.home("ann", Query{SinceID: page.PollID}).Tweets)
			})
		})
	}
}

func TestFollowBringsOldTweetsAndUnfollowTakesThem(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		other := w.another(Options{})
		w.say("bob", "old")
		w.say("ann", "mine")
		other.warm("ann")
		w.follow("ann", "bob")
		other.wantHome("ann", "mine", "old")
		w.must(w.Unfollow(w.ctx, "ann", "bob"))
		other.wantHome("ann", "mine")
	})
}

func TestDeletingAnOriginalTakesItsRetweets(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob", "cy")
		w.say("bob", "one")
		original := w.say("bob", "two")
		retweet := w.retweet("cy", original)
		w.say("cy", "three")
		w.warm("ann")
		w.wantHome("ann", "three", "RT two", "two", "one")
		w.must(w.Delete(w.ctx, "bob", original.ID.String()))
		w.want(w.home("ann", Query{Limit: 2}).Tweets, "three", "one")
		_, err := w.Get(w.ctx, retweet.ID.String())
		w.refused(err, ErrNotFound)
		w.sync()
		if ids := w.cachedIDs("ann"); len(ids) != 2 {
			w.t.Fatalf("the cache was not cleaned: %v", ids)
		}
	})
}

func TestUndoingARetweetKeepsTheOriginal(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob", "cy")
		w.warm("ann")
		retweet := w.retweet("cy", w.say("bob", "hello"))
		w.must(w.Delete(w.ctx, "cy", retweet.ID.String()))
		w.sync()
		w.wantHome("ann", "hello")
	})
}

func TestNeighbouringIDsStayApart(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.follow("ann", "bob")
		w.warm("ann")
		want := w.sayMany("bob", "t", 6)
		w.sync()
		tweets := w.all(w.Home, "ann", Query{Limit: 1})
		w.want(tweets, want...)
		if a, b := tweets[0].ID, tweets[1].ID; a != b+1 || b < 1<<53 || !snowflake.Time(int64(a)).Equal(noon) {
			w.t.Fatalf("%d and %d are not neighbours above 2^53", a, b)
		}
	})
}

func TestNobodyWaitsForALargeFanout(t *testing.T) {
	// At this rate the large fan-out would take an hour.
	eachStore(t, Options{FanoutRate: 1}, func(w *world) {
		fans := make([]RelationRow, 50)
		for i := range fans {
			fans[i] = RelationRow{fmt.Sprint("fan", i), "large"}
		}
		_, err := w.ImportRelations(w.ctx, Follows, append(fans, RelationRow{"ann", "small"}), false)
		w.must(err)
		w.warm("ann")
		for _, fan := range fans {
			w.warm(fan.UserID)
		}
		large := w.sayMany("large", "big", 100)
		w.say("small", "little")
		w.warm("ann")
		w.wantHome("ann", "little")
		w.wantHome("fan7", large...)
		if n := w.Stats().Deliveries; n > 2*homecache.BatchCost {
			w.t.Fatalf("%d deliveries were made: the rate limit did not hold", n)
		}
	})
}

func TestCelebrityWhoFollowsNobodyIsCached(t *testing.T) {
	eachStore(t, Options{CelebrityThreshold: 1}, func(w *world) {
		w.follow("fan", "star")
		w.say("star", "hello")
		w.wantHome("star", "hello")
		before := w.Stats().CacheHits
		if w.home("star", Query{}); w.Stats().CacheHits != before+1 {
			w.t.Fatal("the second read did not come from the cache")
		}
	})
}

func TestOneKeyAtOnceMakesOneTweet(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		instances := []*world{w, w.another(Options{})}
		ids := make([]ID, 16)
		var requests sync.WaitGroup
		for i := range ids {
			requests.Go(func() {
				tweet, created, err := instances[i%2].Publish(w.ctx, Draft{UserID: "ann", Text: "once", IdempotencyKey: "k"})
				if ids[i] = tweet.ID; err != nil || !created {
					w.t.Errorf("created %v, error %v", created, err)
				}
			})
		}
		requests.Wait()
		if len(slices.Compact(ids)) != 1 {
			w.t.Fatalf("the answers differ: %v", ids)
		}
		w.wantHome("ann", "once")
	})
}

func TestLengthIsInCharactersAsPeopleSeeThem(t *testing.T) {
	const scotland = "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	eachStore(t, Options{}, func(w *world) {
		w.say("ann", strings.Repeat(scotland, 280))
		_, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: strings.Repeat(scotland, 281)})
		w.refused(err, ErrInvalid)
	})
}
