package trending_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// tweetPlayer replays the hashtags of eight days of real tweets, in order of time.
type tweetPlayer struct {
	*world
	engine *engine
	rest   []trending.Event
}

func newTweetPlayer(t *testing.T) *tweetPlayer {
	tweets := testserver.Tweets(t)
	p := &tweetPlayer{world: sqliteWorld(t)}
	for _, tweet := range tweets {
		for _, tag := range hashtag.Extract(tweet.Text) {
			p.rest = append(p.rest, trending.Event{Category: trending.Hashtag, Item: tag.Spelling, Time: tweet.Time, UserID: tweet.User})
		}
	}
	p.clock.Set(p.rest[0].Time)
	p.engine = p.world.engine(trending.Options{})
	return p
}

// playTo adds the events before a time in October 2020, stops the clock just short of it, and returns them.
func (p *tweetPlayer) playTo(day, hour, minute int) []trending.Event {
	end := time.Date(2020, 10, day, hour, minute, 0, 0, time.UTC)
	n, _ := slices.BinarySearchFunc(p.rest, end, func(ev trending.Event, end time.Time) int { return ev.Time.Compare(end) })
	played := p.rest[:n]
	p.rest = p.rest[n:]
	p.clock.Set(end.Add(-time.Second))
	p.add(p.engine, played...)
	return played
}

func TestRealTweets(t *testing.T) {
	p := newTweetPlayer(t)
	leaders := func() []string {
		return append(keys(p.top(p.engine, trending.Query{K: 1})), keys(p.top(p.engine, trending.Query{K: 1, By: trending.ByRising}))...)
	}
	p.playTo(7, 22, 40) // The debate starts at 01:00.
	p.equal(leaders(), []string{"covid19", "vpdebate"})
	p.checkDebate()
	p.playTo(8, 18, 0)
	p.equal(leaders(), []string{"whatsatstake", "hrcscorecard"})
}

func (p *tweetPlayer) checkDebate() {
	played := p.playTo(8, 3, 0)
	top := p.top(p.engine, trending.Query{K: 5, Window: 2 * time.Hour})
	p.equal(counts(top), map[string]int64{"vpdebate": 403, "debates2020": 46, "vpdebate2020": 30, "bidenharris2020": 28, "maga": 21})
	p.equal(top.Items[0].Item, "#VPDebate")

	// The plain recipe: a ZINCRBY for each tag, and one weighted union.
	union := redis.ZStore{}
	for i := range 60 {
		union.Keys, union.Weights = append(union.Keys, fmt.Sprint("plain:", i)), append(union.Weights, 1/float64(i+1))
	}
	for _, ev := range played {
		if age := p.clock.Now().Unix()/60 - ev.Time.Unix()/60; age < 60 {
			p.must(p.rdb.ZIncrBy(p.ctx, union.Keys[age], 1, hashtag.Fold(ev.Item)).Err())
		}
	}
	p.must(p.rdb.ZUnionStore(p.ctx, "plain", &union).Err())
	// A short list is a union in Redis, and a long one a sum in the process.
	for k, length := range map[int]int64{10: 10, 2000: p.rdb.ZCard(p.ctx, "plain").Val()} {
		items := p.top(p.engine, trending.Query{K: k, By: trending.ByDecay}).Items
		p.equal(int64(len(items)), length)
		plain := p.rdb.ZRevRangeWithScores(p.ctx, "plain", 0, -1).Val()
		for i, item := range items {
			if score := p.rdb.ZScore(p.ctx, "plain", item.Key).Val(); math.Abs(item.Score-score) > 1e-9 || math.Abs(score-plain[i].Score) > 1e-9 {
				p.Errorf("got %+v; the plain recipe scores it %v, and has %v there", item, score, plain[i])
			}
		}
	}
}
