package trending_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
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
	engine *trending.Engine
	rest   []trending.Event
}

func newTweetPlayer(t *testing.T) *tweetPlayer {
	files, _ := filepath.Glob(filepath.Join(testserver.Shared(t, "tweets"), "*.json.gz"))
	p := &tweetPlayer{world: sqliteWorld(t)}
	for _, name := range files {
		file, err := os.Open(name)
		p.must(err)
		unzipped, err := gzip.NewReader(file)
		p.must(err)
		var tweets []struct {
			User string `json:"screen_name"`
			Time time.Time
			Text string
		}
		p.must(json.NewDecoder(unzipped).Decode(&tweets))
		p.must(file.Close())
		for _, tweet := range tweets {
			for _, tag := range hashtag.Extract(tweet.Text) {
				p.rest = append(p.rest, trending.Event{Category: trending.Hashtag, Item: tag.Spelling, Time: tweet.Time, UserID: tweet.User})
			}
		}
	}
	slices.SortStableFunc(p.rest, func(a, b trending.Event) int { return a.Time.Compare(b.Time) })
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

func TestDebateOnRealTweets(t *testing.T) {
	p := newTweetPlayer(t)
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
				t.Errorf("got %+v; the plain recipe scores it %v, and has %v there", item, score, plain[i])
			}
		}
	}
}
