package timeline

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trendline/trendline/bench/internal/report"
)

// burstPosts is how many different requests a burst chooses from.
const burstPosts = 1 << 18

// randomPosts returns requests that each publish a random text by a random author.
func (s *site) randomPosts(n int) [][]byte {
	posts, text := make([][]byte, n), newTexts(s.rng)
	for i := range posts {
		posts[i] = s.postRequest(s.rng.IntN(*users), text())
	}
	return posts
}

// burst is what publishing at full speed gave.
type burst struct {
	run
	// catchUpSeconds is how long the background work went on after the last reply.
	catchUpSeconds float64
	lockShare      float64
	fanoutLag      float64 // the largest, in seconds
	deliveries     float64
}

// sustainedRate is the tweets a second, with the time to catch up counted.
func (r burst) sustainedRate() float64 { return r.count() / (r.took.Seconds() + r.catchUpSeconds) }

// publishBurst publishes as fast as the server answers, waits until its
// background work has caught up, and checks that the tweets are there.
func (s *site) publishBurst() burst {
	posts, lastReplies := s.randomPosts(burstPosts), make([][]byte, writers)
	s.catchUp()
	publishedBefore, deliveriesBefore := s.metric(published), s.metric(deliveries)
	peakLag, lockShare := s.watchPeak(fanoutLag), s.watchWriteLock()
	posting, err := s.load(writers, publishingRun(), func(c *client) (err error) {
		lastReplies[c.number], err = c.post(posts[c.rng.IntN(len(posts))])
		return err
	})
	s.must(err)
	r := burst{run: posting, lockShare: lockShare()}
	r.catchUpSeconds = (s.catchUp().Sub(r.start) - r.took).Seconds()
	r.fanoutLag, r.deliveries = peakLag(), s.metric(deliveries)-deliveriesBefore

	if counted := s.metric(published) - publishedBefore; counted != r.count() {
		s.b.Fatalf("%.0f tweets were acknowledged, but the server counts %.0f", r.count(), counted)
	}
	s.checkPublished(lastReplies)
	return r
}

// checkPublished checks that the tweets in the last replies of a burst can be
// read, and that a search finds the newest.
func (s *site) checkPublished(replies [][]byte) {
	tweets := make([]tweet, len(replies))
	for i, reply := range replies {
		s.must(json.Unmarshal(reply, &tweets[i]))
		var stored tweet
		s.getJSON(fmt.Sprint("/v1/tweets/", tweets[i].ID), &stored)
		if stored != tweets[i] || len(strings.Fields(stored.Text)) != wordsPerTweet {
			s.b.Fatalf("%v was acknowledged, but %v is stored", tweets[i], stored)
		}
	}
	newest := slices.MinFunc(tweets, newestFirst)
	if word := strings.Fields(newest.Text)[0]; !slices.Contains(s.page("/v1/search?limit=200&q="+word), newest) {
		s.b.Fatalf("a search for %s does not find %v", word, newest)
	}
}

// printDetails writes the figures that belong under a burst's rate.
func (r burst) printDetails() {
	report.Limit("Their p99", quantile(r.millis, 0.99), 100, "ms")
	report.Limit("Share of the time under the write lock", 100*r.lockShare, 20, "%")
	report.Figure("Until index, fan-out and trends had caught up", r.catchUpSeconds, "s")
	report.Figure("The largest fan-out lag", r.fanoutLag, "s")
	report.Figure("Deliveries to cached timelines", r.deliveries/r.count(), "a tweet")
}
