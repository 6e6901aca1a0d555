package timeline

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
)

// timed returns the milliseconds that one request takes.
func (s *site) timed(method, path, body string) (float64, error) {
	start := time.Now()
	_, err := s.call(method, path, strings.NewReader(body))
	return inMillis(time.Since(start)), err
}

// medianGet returns the median milliseconds of several requests in a row.
func (s *site) medianGet(path string) float64 {
	millis := make([]float64, 21)
	for i := range millis {
		var err error
		millis[i], err = s.timed(http.MethodGet, path, "")
		s.must(err)
	}
	return quantile(millis, 0.5)
}

// BenchmarkLargeImport sends one request of 10,000 long posts, while somebody else posts.
func BenchmarkLargeImport(b *testing.B) {
	s := newSite(b)
	var body []byte
	text := newTexts(s.rng)
	for range importBatch {
		var long strings.Builder
		for long.Len() < 2750 {
			long.WriteString(text() + " ")
		}
		body = fmt.Appendf(body, `{"user_id":%q,"text":%q}`+"\n", user(s.rng.IntN(*users)), long.String())
	}
	peakMemory, start := s.watchPeak(residentMemory), time.Now()
	waits := s.sample(func() time.Duration { return 20 * time.Millisecond }, func() (float64, error) {
		return s.timed(http.MethodPost, "/v1/tweets", `{"user_id":"bystander","text":"Still here #tag1"}`)
	})
	s.must(s.importBody("tweets", body, importBatch))
	report.Figure(fmt.Sprintf("One import of %d long posts, %d MiB", importBatch, len(body)>>20), time.Since(start).Seconds(), "s")
	report.Limit("The longest that another's post took meanwhile", slices.Max(waits()), 250, "ms")
	report.Limit("The server's largest resident memory", peakMemory()/1e6, 512, "MB")
}

// BenchmarkCostlyReads times the reads whose candidates nearly all fail their filter.
func BenchmarkCostlyReads(b *testing.B) {
	s := newSite(b)
	dull := *users * 5
	s.importLines("tweets", func(add func(string)) {
		text, start := newTexts(s.rng), time.Now().Add(-time.Hour)
		line := func(user, fields string) {
			start = start.Add(time.Millisecond)
			add(fmt.Sprintf(`{"user_id":%q,"created_at":%q,%s}`, user, start.Format(time.RFC3339Nano), fields))
		}
		for range 2 * pageSize {
			line("sharer", fmt.Sprintf(`"text":%q`, text()))
			line("quiet", fmt.Sprintf(`"text":%q`, text()))
		}
		for i := range dull {
			line("bore", fmt.Sprintf(`"text":"the %s","external_id":"%d"`, text(), i))
		}
	})
	s.importLines("tweets", func(add func(string)) {
		for i := range dull / 2 {
			add(fmt.Sprintf(`{"user_id":"sharer","retweet_of":"ext:%d"}`, i))
		}
	})
	s.must(s.importBody("follows", []byte(`{"user_id":"muter","follows":"sharer"}`+"\n"+`{"user_id":"plain","follows":"quiet"}`), 2))
	s.must(s.importBody("mutes", []byte(`{"user_id":"muter","mutes":"bore"}`), 1))
	s.catchUp()

	if page := s.page("/v1/users/muter/home"); len(page) != pageSize || page[0].Text == "" {
		b.Fatalf("the home behind the retweets is %v", page)
	}
	report.Row{Measure: fmt.Sprintf("A home behind %d retweets of a muted user", dull/2), Baseline: "an ordinary home", Unit: "ms",
		Ours: s.medianGet("/v1/users/muter/home"), Theirs: s.medianGet("/v1/users/plain/home"), Target: 2, LowerIsBetter: true}.Print()
	for _, q := range []string{`the`, `the -the`, `"the the the the the the the the"`, `"word1 the"`} {
		report.Figure(fmt.Sprintf("A search of %d tweets for %s", dull, q), s.medianGet("/v1/search?q="+url.QueryEscape(q)), "ms")
	}
}
