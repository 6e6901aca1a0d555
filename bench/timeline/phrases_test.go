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

// BenchmarkPhrases publishes at full speed with phrases on and off, each on a new PostgreSQL, and counts the time
// that the background work needs to catch up. It then times the stories of all that it has published.
func BenchmarkPhrases(b *testing.B) {
	measure := func(b *testing.B, texts string, posts func(*site) [][]byte) {
		rates, memory := map[string]float64{}, map[string]float64{}
		for _, setting := range []string{"off", "on"} {
			b.Run(setting, func(b *testing.B) {
				s := newSite(b)
				s.restart("--phrases", setting)
				requests, peakMemory := posts(s), s.watchPeak(residentMemory)
				posting, err := s.load(writers, publishingRun(), func(c *client) error {
					_, err := c.post(requests[c.rng.IntN(len(requests))])
					return err
				})
				s.must(err)
				rates[setting], memory[setting] = posting.count()/s.catchUp().Sub(posting.start).Seconds(), peakMemory()/1e6
				if setting == "on" {
					began := time.Now()
					s.getJSON("/v1/stories", &struct{}{})
					report.Figure(fmt.Sprintf("Finding the stories of %.0f tweets, %s", posting.count(), texts), inMillis(time.Since(began)), "ms")
				}
			})
		}
		report.Row{Measure: "Publishing with phrases on, " + texts, Baseline: "off", Unit: "tweets/s", Ours: rates["on"], Theirs: rates["off"], Target: 0.7}.Print()
		report.Row{Measure: "The server's most memory meanwhile", Baseline: "off", Unit: "MB", Ours: memory["on"], Theirs: memory["off"]}.Print()
	}
	b.Run("MadeUp", func(b *testing.B) {
		measure(b, "13 random words", func(s *site) [][]byte { return s.randomPosts(burstPosts) })
	})
	b.Run("Real", func(b *testing.B) { measure(b, "real texts", (*site).realPosts) })
}
