package timeline

import (
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
)

// BenchmarkWideFanout posts one tweet to very many cached timelines. At full
// scale its author is one follower short of being pulled instead of pushed.
func BenchmarkWideFanout(b *testing.B) {
	s := newSite(b)
	fans := *users*5 - 1
	author, text := fans, newTexts(s.rng)
	post := func(text string) {
		s.must(s.each(1, 1, func(c *client, _ int) error {
			_, err := c.post(s.postRequest(author, text))
			return err
		}))
	}
	s.setFollows(s.follows.grow(fans, 1, func() int { return author }))
	post(text()) // No timeline is empty when it is cached.
	s.warm()

	before, latest, start := s.metric(deliveries), text(), time.Now()
	post(latest)
	if page := s.page(homePath(fans - 1)); len(page) != 2 || page[0].Text != latest {
		b.Fatalf("a follower's next page is %v", page)
	}
	report.Figure(fmt.Sprintf("From posting until one of %d followers has read the tweet", fans), inMillis(time.Since(start)), "ms")
	for s.metric(deliveries)-before < float64(fans) {
		if time.Sleep(20 * time.Millisecond); time.Since(start) > time.Minute {
			b.Fatalf("only %.0f deliveries after a minute", s.metric(deliveries)-before)
		}
	}
	report.Limit("Until the last of their cached timelines holds it", inMillis(time.Since(start)), 5000, "ms")
}

// BenchmarkManyFollows times a lone client's pages for readers who follow a
// quarter of all authors: first with no timeline cached, and then warm.
func BenchmarkManyFollows(b *testing.B) {
	const readers = 11
	s := newSite(b)
	follows := *users / 4
	s.setFollows(s.follows.grow(readers, follows, evenly(s.rng)))
	s.importHistory(tweetsPerUser * *users)
	s.catchUp()

	medianPage := func(pages, wantMisses int) float64 {
		before, millis := s.metric(cacheMisses), make([]float64, pages)
		s.must(s.each(1, pages, func(c *client, i int) error {
			request, start := s.getRequest(homePath(i%readers)), time.Now()
			body, err := c.get(request)
			if millis[i] = inMillis(time.Since(start)); err != nil {
				return err
			}
			return s.checkPage(i%readers, body)
		}))
		s.catchUp()
		if missed := s.metric(cacheMisses) - before; missed != float64(wantMisses) {
			b.Fatalf("%.0f of %d pages missed the cache, and %d should have", missed, pages, wantMisses)
		}
		return quantile(millis, 0.5)
	}
	report.Figure(fmt.Sprintf("Home page of a reader of %d accounts, rebuilt from SQL", follows), medianPage(readers, readers), "ms")
	s.warm()
	report.Figure("The same, warm", medianPage(20*readers, 0), "ms")
}
