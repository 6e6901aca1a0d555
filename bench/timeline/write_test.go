package timeline

import (
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/redisinfo"
	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/timeline"
)

func BenchmarkPublish(b *testing.B) {
	s := newSite(b, 100_000)
	authors := users(10_000)
	s.growGraph(0, len(authors))
	s.addHistory(authors, 20_000)
	baseline := s.transactionEach()
	s.settle()
	rates := s.compare(writers, func(c *client) error { return c.post(c.pick(authors)) }, s.URL, baseline)
	report.Row{Measure: "Tweets acknowledged as durable, 64 writers", Baseline: "a transaction each", Unit: "tweets/s", Ours: rates[0], Theirs: rates[1], Target: 3}.Print()
}

// fansOf makes n users follow an author.
func (s *site) fansOf(author string, n int) []string {
	fans := users(n)
	rows := make([]timeline.RelationRow, n)
	for i, fan := range fans {
		rows[i] = timeline.RelationRow{UserID: fan, TargetID: author}
	}
	s.follow(rows)
	return fans
}

// BenchmarkCache delivers to 2,000 full timelines, one tweet at a time. That is
// fan-out's worst case: under load, one write to a timeline carries many tweets.
func BenchmarkCache(b *testing.B) {
	const author, tweets = "user-1234567", 104
	s := newSite(b, 100_000)
	fans := s.fansOf(author, 2000)
	s.addHistory([]string{author}, cachedLength)
	s.settle()
	s.cache([]string{author})
	s.publish(author)
	s.must(s.Sync(s.ctx)) // Loads the scripts.

	measure := func(fill func(), deliver func(timeline.Tweet)) (bytes, micros float64) {
		memory := redisinfo.Bytes(b, s.rdb)
		fill()
		cpu := redisinfo.CPUSeconds(b, s.rdb)
		for range tweets {
			deliver(s.publish(author))
		}
		micros = (redisinfo.CPUSeconds(b, s.rdb) - cpu) * 1e6 / float64(tweets*len(fans))
		return (redisinfo.Bytes(b, s.rdb) - memory) / float64(cachedLength*len(fans)), micros
	}
	ourBytes, ourMicros := measure(func() { s.cache(fans) }, func(timeline.Tweet) { s.must(s.Timelines.Sync(s.ctx)) })
	if got := s.Timelines.Stats().Deliveries; got < int64(tweets*len(fans)) {
		b.Fatalf("only %d deliveries", got)
	}
	s.must(s.rdb.FlushAll(s.ctx).Err())
	plainBytes, plainMicros := measure(func() {
		s.plainFill([]string{author}, func(string) bool { return false })
		for _, fan := range fans {
			s.must(s.rdb.Copy(s.ctx, plainKey(author), plainKey(fan), 0, false).Err())
		}
	}, func(t timeline.Tweet) { s.plainDeliver(t, fans) })

	report.Row{Measure: "Redis memory for a cached entry", Baseline: "plain recipe", Unit: "bytes", Ours: ourBytes, Theirs: plainBytes, Target: 0.1, LowerIsBetter: true}.Print()
	report.Row{Measure: "Redis CPU for a delivery", Baseline: "plain recipe", Unit: "µs", Ours: ourMicros, Theirs: plainMicros, Target: 0.6, LowerIsBetter: true}.Print()
}

// BenchmarkWideFanout posts as the largest author who is still pushed.
func BenchmarkWideFanout(b *testing.B) {
	const author = "large"
	s := newSite(b, 100_000)
	fans := s.fansOf(author, 99_999)
	s.settle()
	s.cache(fans)
	s.must(s.Sync(s.ctx))

	start := time.Now()
	tweet := s.publish(author)
	if ids := s.pageIDs(s.URL, fans[len(fans)-1]); fmt.Sprint(ids) != fmt.Sprint([]timeline.ID{tweet.ID}) {
		b.Fatalf("a follower's next page has %v", ids)
	}
	report.Figure("From posting until one of 99,999 followers has read the tweet", millisSince(start), "ms")
	for s.Timelines.Stats().Deliveries < int64(len(fans)) { // The worker's own pace: Sync would hurry it.
		if time.Sleep(time.Millisecond); time.Since(start) > time.Minute {
			b.Fatalf("only %d deliveries", s.Timelines.Stats().Deliveries)
		}
	}
	report.Figure("Until the last of their cached timelines holds it", millisSince(start), "ms")
}
