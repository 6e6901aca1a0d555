package timeline

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/bench/internal/report"
)

const (
	// recentTweets and recentLikes are how many each user writes and likes within the week.
	recentTweets = 2
	recentLikes  = 20
	// circleSize is how many users share a taste: they give half their likes to each other's tweets.
	circleSize = 100
	// One reader in tagFollowerOneIn follows tagsEach hashtags, picked by how common they are.
	tagFollowerOneIn, tagsEach = 5, 3
)

func forYouPath(reader int) string { return "/v1/users/" + user(reader) + "/for-you" }

// BenchmarkForYouCost reads home pages, first pages of For you and second pages of random
// readers in turn, while tweets and likes arrive. A page's cost is 1 over the rate of the saturated server.
func BenchmarkForYouCost(b *testing.B) {
	s := newSite(b)
	s.setFollows(s.follows.grow(*users, followsEach, byPopularity(s.rng)))
	s.importProfiles()
	s.importWeek()
	s.importTags()
	s.warm()

	start := time.Now()
	s.page(forYouPath(0))
	report.Figure("For you: an instance's very first page, which loads the graph", time.Since(start).Seconds(), "s")
	homes, firsts, laters := make([][]byte, *users), make([][]byte, *users), make([][]byte, *users)
	s.must(s.each(homeClients, *users, func(c *client, reader int) error {
		homes[reader], firsts[reader] = s.getRequest(homePath(reader)), s.getRequest(forYouPath(reader))
		body, err := c.get(firsts[reader])
		if err != nil {
			return err
		}
		var page struct {
			Tweets     []struct{ Reason string }
			NextCursor string `json:"next_cursor"`
		}
		if json.Unmarshal(body, &page) != nil || len(page.Tweets) != pageSize || page.Tweets[0].Reason == "" || page.NextCursor == "" {
			return fmt.Errorf("the For you of %s is not a full page: %s", user(reader), body)
		}
		laters[reader] = s.getRequest(forYouPath(reader) + "?cursor=" + page.NextCursor)
		return nil
	}))

	progress(start, "Read every For you once")

	var costs [3][]float64
	for range pageRuns {
		for i, requests := range [][][]byte{homes, firsts, laters} {
			start, cost := time.Now(), 1e6/s.readAmidWrites(requests).rate()
			costs[i] = append(costs[i], cost)
			progress(start, "Read %s pages at %.0f µs each", []string{"home", "first", "later"}[i], cost)
			s.catchUp()
		}
	}
	row := report.Row{Baseline: "a home page", Unit: "µs", Theirs: quantile(costs[0], 0.5), LowerIsBetter: true}
	row.Measure, row.Ours, row.Target = "For you: a first page", quantile(costs[1], 0.5), 10
	row.Print()
	row.Measure, row.Ours, row.Target = "For you: a later page", quantile(costs[2], 0.5), 1.5
	row.Print()
}

// importWeek imports tweets of the last six days, and likes of them. The tweet with the number n is by the user n/recentTweets.
func (s *site) importWeek() {
	const span = 6 * 24 * time.Hour
	now, text, times := time.Now(), newTexts(s.rng), make([]time.Time, recentTweets**users)
	s.importLines("tweets", func(add func(string)) {
		for n := range times {
			times[n] = now.Add(-time.Duration(1 + s.rng.Int64N(int64(span))))
			add(fmt.Sprintf(`{"user_id":%q,"text":%q,"external_id":"%d","created_at":%q}`, user(n/recentTweets), text(), n, times[n].Format(time.RFC3339Nano)))
		}
	})
	popular := rand.NewZipf(s.rng, 1.05, 10, uint64(len(times)-1))
	s.importLines("likes", func(add func(string)) {
		for reader := range *users {
			for liked := map[int]bool{}; len(liked) < recentLikes; {
				n := int(popular.Uint64())
				if s.rng.IntN(2) == 0 {
					n = (reader/circleSize*circleSize*recentTweets + s.rng.IntN(circleSize*recentTweets)) % len(times)
				}
				if at := times[n].Add(time.Duration(s.rng.Int64N(int64(now.Sub(times[n]))))); !liked[n] {
					liked[n] = true
					add(fmt.Sprintf(`{"user_id":%q,"tweet":"ext:%d","created_at":%q}`, user(reader), n, at.Format(time.RFC3339Nano)))
				}
			}
		}
	})
}

func (s *site) importTags() {
	common := rand.NewZipf(s.rng, wordSkew, 1, vocabulary-1)
	s.importLines("tags", func(add func(string)) {
		for reader := 0; reader < *users; reader += tagFollowerOneIn {
			for followed := map[uint64]bool{}; len(followed) < tagsEach; {
				if n := common.Uint64() + 1; !followed[n] {
					followed[n] = true
					add(fmt.Sprintf(`{"user_id":%q,"tag":"tag%d"}`, user(reader), n))
				}
			}
		}
	})
}

// readAmidWrites makes random ones of some requests for one run, while tweets and likes arrive as they do in readPages.
func (s *site) readAmidWrites(requests [][]byte) run {
	var writes errgroup.Group
	posts := s.randomPosts(arrivalRate * int(pageRun().Seconds()))
	writes.Go(func() error {
		return s.paced(arrivalRate, len(posts), func(c *client, i int) error {
			_, err := c.post(posts[i])
			return err
		})
	})
	writes.Go(func() error {
		return s.pacedBy(writers, likeRate, likeRate*int(pageRun().Seconds()), func(c *client, _ int) error {
			_, err := c.do(fmt.Appendf(nil, "PUT /v1/users/%s/likes/ext:%d HTTP/1.1\r\nHost: %s\r\n\r\n", user(c.rng.IntN(*users)), c.rng.IntN(recentTweets**users), s.addr()), "HTTP/1.1 204")
			return err
		})
	})
	pages, err := s.load(homeClients, pageRun(), func(c *client) error {
		body, err := c.get(requests[c.rng.IntN(len(requests))])
		if err == nil && len(body) < fullPageBytes {
			err = fmt.Errorf("a page is not full: %s", body)
		}
		return err
	})
	s.must(writes.Wait())
	s.must(err)
	return pages
}
