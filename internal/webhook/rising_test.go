package webhook_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

// buy counts one purchase by each of so many people.
func (s site) buy(item, country string, people int) {
	s.t.Helper()
	events := make([]trending.Event, people)
	for i := range events {
		events[i] = trending.Event{Category: "product", Item: item, UserID: fmt.Sprint(country, i), Fields: "country=" + country}
	}
	must(s.t, s.Engine.Add(s.t.Context(), events...))
}

func (s site) watchProducts(r *receiver) {
	s.t.Helper()
	s.do("PUT /v1/webhooks/app", `{"url": %q, "secret": %q, "events": ["trend.rising"], "rising": {"category": "product", "window": "10m", "min_users": 20}}`, r.URL, secret)
}

// wantBursts waits for an item's burst in the whole category and in a country, and allows no other.
func (s site) wantBursts(r *receiver, item, country string) {
	s.t.Helper()
	r.await(2)
	s.await("app", "backlog", "0")
	start := "trend.rising product 10m " + item
	r.want("type data.category data.window data.item data.scope", start+" {}", fmt.Sprintf(`%s {"country":%q}`, start, country))
}

func TestABurstIsAnnouncedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		r := newReceiver(t, nil)
		first := newSite(t, url, "all")
		first.do("PUT /v1/categories/product", `{"scopes": [["country"]]}`)
		first.do("PUT /v1/blocklist?category=product&item=spam", "")
		first.watchProducts(r)
		second := first.another("all")
		first.buy("spam", "DE", 40)
		first.buy("few", "DE", 10)
		first.buy("boot", "DE", 40)
		first.wantBursts(r, "boot", "DE")

		// The burst goes on, and the instance that announced it stops.
		must(t, first.Close(t.Context()))
		second.clock.Advance(time.Minute)
		second.buy("boot", "DE", 60)
		second.buy("hat", "DE", 40)
		second.wantBursts(r, "hat", "DE")

		second.clock.Advance(9 * 24 * time.Hour)
		second.buy("boot", "DE", 40)
		second.wantBursts(r, "boot", "DE")
	})
}

func TestQuietScopesAreNotRead(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	const quiet = 200
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "api")
	s.do("PUT /v1/categories/product", `{"scopes": [["country"]]}`)
	for i := range quiet {
		s.buy("sock", fmt.Sprint("C", i), 1)
	}
	s.sync()
	s.clock.Advance(3 * time.Hour)
	s.watchProducts(r)
	worker := s.another("worker")
	for _, item := range []string{"boot", "hat", "scarf"} { // The two full scans cannot find all three.
		s.buy(item, "C7", 40)
		s.wantBursts(r, item, "C7")
	}
	if stats := worker.Engine.Stats(); stats.CacheHits+stats.CacheMisses >= quiet/2 {
		t.Errorf("the worker asked for %d lists", stats.CacheHits+stats.CacheMisses)
	}
}

func TestAWaitingBurstObeysTheBlocklist(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "all")
	s.watchProducts(r)
	s.do("PUT /v1/webhooks/app", `{"paused": true}`)
	s.buy("boot", "DE", 40)
	s.buy("spam", "DE", 40)
	s.await("app", "backlog", "2")
	s.do("PUT /v1/blocklist?category=product&item=spam", "")
	s.do("PUT /v1/webhooks/app", `{"paused": false}`)
	s.drain("app")
	r.want("data.key data.approx_count", "boot 40")
}

// tag has so many people tweet a hashtag, and returns the tweets' ids.
func (s site) tag(hashtag string, people int) (ids []string) {
	s.t.Helper()
	for i := range people {
		ids = append(ids, s.say(fmt.Sprint(hashtag, i), "look at #"+hashtag))
	}
	return ids
}

func TestAWaitingBurstHoldsNoTextOfATweet(t *testing.T) {
	eachStore(t, func(t *testing.T, url string) {
		r := newReceiver(t, nil)
		s := newSite(t, url, "all")
		s.do("PUT /v1/webhooks/app", `{"url": %q, "secret": %q, "events": ["trend.rising"], "rising": {"window": "10m", "min_users": 6}, "paused": true}`, r.URL, secret)
		s.tag("Eclipse", 6)
		deleted := s.tag("leaked", 6)
		s.await("app", "backlog", "2")
		if queued := s.query(`SELECT lower(subject) FROM tl_webhook_messages`); strings.Contains(queued, "leaked") || strings.Contains(queued, "eclipse") {
			t.Errorf("the backlog holds %s", queued)
		}
		for _, id := range deleted {
			s.do("DELETE /v1/tweets/"+id, "")
		}
		s.sync()
		s.clock.Advance(5 * time.Hour) // The burst is long over, and its minutes have become an hour.
		s.do("PUT /v1/webhooks/app", `{"paused": false}`)
		s.drain("app")
		r.want("data.item data.key data.approx_count data.hash", "#Eclipse eclipse 6")
	})
}

func TestEveryInstanceDeletesWhatHasExpired(t *testing.T) {
	t.Parallel()
	s := newSite(t, testserver.SQLiteURL(t), "api")
	worker := s.another("worker")
	s.watchProducts(newReceiver(t, nil))
	s.do("PUT /v1/webhooks/app", `{"paused": true}`)
	s.buy("boot", "DE", 40)
	s.await("app", "backlog", "1")
	must(t, worker.Close(t.Context()))
	s.clock.Advance(time.Hour)
	s.awaitRows(`SELECT count(*) FROM tl_webhook_bursts`, "0")
	s.clock.Advance(72 * time.Hour)
	s.await("app", "dropped", "1")
}

func TestAFlushedRedisRepeatsNoBurst(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	s := newSite(t, testserver.SQLiteURL(t), "all")
	s.do("PUT /v1/categories/product", `{"scopes": [["country"]]}`)
	s.watchProducts(r)
	s.buy("boot", "DE", 40)
	s.wantBursts(r, "boot", "DE")
	must(t, s.Redis.Client.FlushAll(t.Context()).Err())
	s.buy("hat", "DE", 40)
	s.wantBursts(r, "hat", "DE")
}

func TestEachOfManyScopesIsAnnouncedOnce(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	const scopes = 1200
	r := newReceiver(t, nil)
	s := newSite(t, testserver.PostgresURL(t), "all")
	s.another("worker")
	s.do("PUT /v1/categories/product", `{"scopes": [["country"]]}`)
	s.watchProducts(r)
	want := []string{"{}"}
	var events []trending.Event
	for scope := range scopes {
		want = append(want, fmt.Sprintf(`{"country":"C%d"}`, scope))
		for user := range 25 {
			events = append(events, trending.Event{Category: "product", Item: "boot", UserID: fmt.Sprint(user), Fields: fmt.Sprint("country=C", scope)})
		}
	}
	must(t, s.Engine.Add(t.Context(), events...))
	r.await(len(want))
	s.drain("app")
	r.want("data.scope", want...)
}
