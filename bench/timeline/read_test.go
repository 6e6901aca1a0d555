package timeline

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/timeline"
)

const (
	// threshold makes celebrities of the first ten users even in the smaller graph.
	threshold   = 500
	celebrities = 10
)

// BenchmarkHome grows one site tenfold in tweets and then in users, and measures
// reads on the result: 100,000 users and 200,000 tweets.
func BenchmarkHome(b *testing.B) {
	s := newSite(b, threshold)
	s.growGraph(0, 10_000)
	readers := s.addReaders("reader", 100, 500)
	s.addHistory(users(10_000), 20_000)
	for _, author := range users(celebrities) {
		s.publish(author)
	}
	warm, cold := s.pageTimes(readers)
	s.addHistory(users(10_000), 180_000)
	warm10, cold10 := s.pageTimes(readers)
	s.growGraph(10_000, 100_000)
	warm100, cold100 := s.pageTimes(readers)
	for _, row := range []report.Row{
		{Measure: "Warm home page, ten times the tweets", Ours: warm10, Theirs: warm},
		{Measure: "Warm home page, ten times the users", Ours: warm100, Theirs: warm10},
		{Measure: "Home page rebuilt from SQL, ten times the tweets", Ours: cold10, Theirs: cold},
		{Measure: "Home page rebuilt from SQL, ten times the users", Ours: cold100, Theirs: cold10},
	} {
		row.Baseline, row.Unit, row.Target, row.LowerIsBetter = "before", "ms", 1.5, true
		row.Print()
	}

	s.pagesPerSecond(readers)
	warm, cold = s.pageTimes(s.addReaders("avid", 10, 5000))
	report.Figure("Warm home page, a reader of 5,000 accounts", warm, "ms")
	report.Figure("The same, rebuilt from SQL", cold, "ms")
	active := users(100_000)
	s.rng.Shuffle(len(active), func(i, j int) { active[i], active[j] = active[j], active[i] })
	s.mix("generated graph", active[:10_000])
}

// BenchmarkRealGraph runs the mix of requests on the shared Twitter graph.
func BenchmarkRealGraph(b *testing.B) {
	s := newSite(b, 100_000)
	everyone := s.realGraph()
	s.addHistory(everyone, 50_000)
	s.mix("real graph", everyone)
}

// addReaders adds n users who each follow the celebrities and random others.
func (s *site) addReaders(name string, n, follows int) (readers []string) {
	var rows []timeline.RelationRow
	for i := range n {
		readers = append(readers, fmt.Sprint(name, i))
		for j, other := range s.rng.Perm(9000)[:follows] {
			if other += 1000; j < celebrities {
				other = j
			}
			rows = append(rows, timeline.RelationRow{UserID: readers[i], TargetID: user(other)})
		}
	}
	s.follow(rows)
	return readers
}

// pageTimes returns the median time of a lone client's page, with the timeline
// cached and with it void.
func (s *site) pageTimes(readers []string) (warm, cold float64) {
	s.settle()
	s.cache(readers)
	for _, reader := range readers { // Any change of relations voids all that is cached for a reader.
		s.must(s.Timelines.Mute(s.ctx, reader, "nobody"))
		s.must(s.Timelines.Unmute(s.ctx, reader, "nobody"))
	}
	c, err := dial(s.URL, s.rng.Uint64())
	s.must(err)
	defer c.conn.Close()
	var times []float64
	for _, reader := range slices.Repeat(readers, 21) {
		start := time.Now()
		s.must(c.home(reader))
		times = append(times, millisSince(start))
	}
	return quantile(times[len(readers):], 0.5), quantile(times[:len(readers)], 0.5)
}

func (s *site) pagesPerSecond(readers []string) {
	famous := map[string]bool{}
	for _, author := range users(celebrities) {
		famous[author] = true
	}
	celebrity := func(author string) bool { return famous[author] }
	s.plainFill(readers, celebrity)
	urls := []string{s.URL, s.sqlPull(), s.plainRecipe(celebrity)}
	for _, url := range urls[1:] {
		if ours, theirs := s.pageIDs(s.URL, readers[0]), s.pageIDs(url, readers[0]); len(ours) != pageSize || !slices.Equal(ours, theirs) {
			s.b.Fatalf("a baseline gives another page:\n%v\n%v", ours, theirs)
		}
	}
	rates := s.compare(clients, func(c *client) error { return c.home(c.pick(readers)) }, urls...)
	const measure = "First home pages, 100 readers of 500 accounts with 10 celebrities"
	report.Row{Measure: measure, Baseline: "SQL pull", Unit: "pages/s", Ours: rates[0], Theirs: rates[1], Target: 10}.Print()
	report.Row{Measure: measure, Baseline: "plain recipe", Unit: "pages/s", Ours: rates[0], Theirs: rates[2], Target: 3}.Print()

	// Those readers refresh, so the instance remembers the top of their timelines.
	// A second page reads Redis every time.
	var paths []string
	for _, reader := range readers {
		page, err := s.Timelines.Home(s.ctx, reader, timeline.Query{})
		s.must(err)
		paths = append(paths, "/v1/users/"+reader+"/home?cursor="+page.NextCursor)
	}
	rates = s.compare(clients, func(c *client) error { return c.do("GET", c.pick(paths), "") }, s.URL)
	report.Figure("Their second pages, each read from Redis", rates[0], "pages/s")
}

func (s *site) pageIDs(url, reader string) (ids []timeline.ID) {
	c, err := dial(url, s.rng.Uint64())
	s.must(err)
	defer c.conn.Close()
	s.must(c.home(reader))
	var page struct{ Tweets []timeline.Tweet }
	s.must(json.Unmarshal(c.reply.Bytes(), &page))
	for _, t := range page.Tweets {
		ids = append(ids, t.ID)
	}
	return ids
}

// mix sends 60% home reads, 30% user reads and 10% posts, as fast as they are
// answered. Half of the users start with no cached timeline.
func (s *site) mix(name string, active []string) {
	s.settle()
	var mu sync.Mutex
	seen, times := map[string]bool{}, map[bool][]float64{}
	s.cache(active[:len(active)/2])
	for _, reader := range active[:len(active)/2] {
		seen[reader] = true
	}
	rates := s.compare(clients, func(c *client) error {
		who := c.pick(active)
		switch n := c.rng.IntN(10); {
		case n == 0:
			return c.post(who)
		case n < 4:
			return c.do("GET", "/v1/users/"+who+"/tweets", "")
		}
		start := time.Now()
		err := c.home(who)
		took := millisSince(start)
		mu.Lock()
		defer mu.Unlock()
		times[seen[who]], seen[who] = append(times[seen[who]], took), true
		return err
	}, s.URL)
	report.Figure("Mixed load, "+name, rates[0], "requests/s")
	report.Figure("p99 of its warm home pages", quantile(times[true], 0.99), "ms")
	report.Figure("p99 of its cold home pages", quantile(times[false], 0.99), "ms")

	// Fan-out keeps up with a rate if it ends when the posting does, so the time
	// that it runs on counts against the rate.
	s.cache(active)
	s.must(s.Sync(s.ctx))
	before, start := s.Timelines.Stats(), time.Now()
	s.compare(writers, func(c *client) error { return c.post(c.pick(active)) }, s.URL)
	s.must(s.Timelines.Sync(s.ctx))
	took, after := time.Since(start).Seconds(), s.Timelines.Stats()
	tweets := float64(after.Published - before.Published)
	report.Figure(fmt.Sprintf("Published and fanned out, %s, %.1f deliveries a tweet", name, float64(after.Deliveries-before.Deliveries)/tweets), tweets/took, "tweets/s")
}
