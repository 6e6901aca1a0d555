package timeline

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/testserver"
)

// realPosts returns requests that publish the real tweets of up to 280 characters, by random authors.
func (s *site) realPosts() (posts [][]byte) {
	for _, t := range testserver.Tweets(s.b) {
		if hashtag.Length(t.Text) <= 280 {
			quoted, err := json.Marshal(t.Text)
			s.must(err)
			posts = append(posts, s.postRequest(s.rng.IntN(*users), string(quoted[1:len(quoted)-1])))
		}
	}
	return posts
}

// publishFor publishes at full speed, and returns the rate with the time to catch up counted.
func (s *site) publishFor(length time.Duration, posts [][]byte) float64 {
	posting, err := s.load(writers, length, func(c *client) error {
		_, err := c.post(posts[c.rng.IntN(len(posts))])
		return err
	})
	s.must(err)
	return posting.count() / s.catchUp().Sub(posting.start).Seconds()
}

// BenchmarkPhrases publishes to a site with phrases on and to one with them off, in turns, and compares the
// median rates. It then times the stories of all that the first has been sent.
func BenchmarkPhrases(b *testing.B) {
	const rounds = 3
	measure := func(b *testing.B, texts string, makePosts func(*site) [][]byte) {
		on, off := newSite(b), newSite(b)
		off.restart("--phrases", "off")
		posts, memoryOn, memoryOff := makePosts(on), on.watchPeak(residentMemory), off.watchPeak(residentMemory)
		var ratesOn, ratesOff []float64
		for range rounds {
			ratesOff = append(ratesOff, off.publishFor(publishingRun()/rounds, posts))
			ratesOn = append(ratesOn, on.publishFor(publishingRun()/rounds, posts))
		}
		fmt.Printf("# on %.0f, off %.0f\n", ratesOn, ratesOff)
		report.Row{Measure: "Publishing with phrases on, " + texts, Baseline: "off", Unit: "tweets/s", Ours: quantile(ratesOn, 0.5), Theirs: quantile(ratesOff, 0.5), Target: 0.7}.Print()
		report.Row{Measure: "The server's most memory", Baseline: "off", Unit: "MB", Ours: memoryOn() / 1e6, Theirs: memoryOff() / 1e6}.Print()
		report.Row{Measure: "Redis's memory", Baseline: "off", Unit: "MB", Ours: on.metric(redisMemory) / 1e6, Theirs: off.metric(redisMemory) / 1e6}.Print()
		began := time.Now()
		on.getJSON("/v1/stories", &struct{}{})
		report.Figure(fmt.Sprintf("Finding the stories of %.0f tweets", on.metric(published)), inMillis(time.Since(began)), "ms")
	}
	b.Run("MadeUp", func(b *testing.B) {
		measure(b, "13 random words", func(s *site) [][]byte { return s.randomPosts(burstPosts) })
	})
	b.Run("Real", func(b *testing.B) { measure(b, "real texts", (*site).realPosts) })
}
