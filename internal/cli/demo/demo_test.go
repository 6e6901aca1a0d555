package demo

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

var noon = time.Date(2026, 3, 19, 12, 20, 30, 0, time.UTC)

func TestTheDemoFillsAServerAndKeepsItMoving(t *testing.T) {
	ctx, clock := t.Context(), testserver.NewClock(noon)
	srv := servertest.Start(t, nil, clock)
	c, err := client.New(srv.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	get := func(path string, query url.Values, out any) {
		t.Helper()
		if err := c.Get(ctx, path, query, out); err != nil {
			t.Fatal(err)
		}
	}
	type item struct {
		Item  string
		Count int64 `json:"approx_count"`
	}
	leader := func(category, by string) item {
		t.Helper()
		var top struct{ Items []item }
		if get("/v1/topk", url.Values{"category": {category}, "by": {by}}, &top); len(top.Items) == 0 {
			t.Fatalf("%s by %s is empty", category, by)
		}
		return top.Items[0]
	}

	d := New(c, 1, clock.Now)
	if _, err := d.Fill(ctx, 26*time.Hour); err != nil {
		t.Fatal(err)
	}
	testserver.Must(t, srv.Sync(ctx))
	for _, cat := range categories {
		if got := leader(cat.name, "rising").Item; got != cat.bursts[0][0] {
			t.Errorf("%s leads the rising %ss, want %s", got, cat.name, cat.bursts[0][0])
		}
		if got := leader(cat.name, "count").Item; got == cat.bursts[0][0] {
			t.Errorf("%s leads by count too, so the rankings look alike", got)
		}
	}
	leader("retweet", "count")
	var told struct{ Stories []struct{ Title string } }
	get("/v1/stories", nil, &told)
	for _, words := range []string{"green comet", "willow", "lackberries"} {
		if len(told.Stories) != 3 || !strings.Contains(fmt.Sprint(told.Stories), words) {
			t.Errorf("the stories are %q, want three, and %q among them", told.Stories, words)
		}
	}

	var home struct {
		Tweets []struct {
			UserID string `json:"user_id"`
		}
	}
	if get("/v1/users/"+viewer+"/home", nil, &home); len(home.Tweets) != 20 {
		t.Errorf("the first page of home has %d tweets, want 20", len(home.Tweets))
	}
	for _, tweet := range home.Tweets {
		if !strings.HasPrefix(tweet.UserID, "demo_") {
			t.Errorf("%q does not look made up", tweet.UserID)
		}
	}

	var all, clubFeed struct {
		Tweets []struct {
			Author    struct{ Name string }
			Likes     int `json:"like_count"`
			Replies   int `json:"reply_count"`
			Reactions map[string]int
		}
	}
	get("/v1/users/"+viewer+"/home", url.Values{"limit": {"200"}}, &all)
	var likes, reactions, replies int
	for _, tweet := range all.Tweets {
		if likes, reactions, replies = likes+tweet.Likes, reactions+len(tweet.Reactions), replies+tweet.Replies; tweet.Author.Name == "" {
			t.Error("an author has no name")
		}
	}
	if reactions == 0 || likes <= reactions || replies == 0 {
		t.Errorf("the home has %d likes, %d reactions and %d replies", likes, reactions, replies)
	}
	var joined struct{ Users []any }
	get("/v1/groups/"+club+"/members", nil, &joined)
	if get("/v1/groups/"+club+"/tweets", nil, &clubFeed); len(clubFeed.Tweets) < len(clubLines) || len(joined.Users) != len(groups[0].members) {
		t.Errorf("the group has %d tweets and %d members", len(clubFeed.Tweets), len(joined.Users))
	}

	tweetCount := func() (sum int) {
		for _, user := range users {
			var profile struct{ Tweets int }
			get("/v1/users/"+user, nil, &profile)
			sum += profile.Tweets
		}
		return sum
	}
	views, tweets := leader("video", "count").Count, tweetCount()
	ticks := make(chan time.Time, tweetEvery*retweetEvery+1)
	for range cap(ticks) {
		ticks <- noon
	}
	close(ticks)
	clock.Advance(5 * time.Second)
	if err := d.Flow(ctx, ticks); err != nil {
		t.Fatal(err)
	}
	testserver.Must(t, srv.Sync(ctx))
	// Besides the tweets, there is one retweet, and one reply to the viewer.
	if v, n := leader("video", "count").Count, tweetCount(); v <= views || n != tweets+(retweetEvery+1)+2 {
		t.Errorf("the flow took views from %d to %d and tweets from %d to %d", views, v, tweets, n)
	}
}

func TestASecondRunAllowsForChangesSinceTheFirst(t *testing.T) {
	ctx, clock := t.Context(), testserver.NewClock(noon)
	c, err := client.New(servertest.Start(t, nil, clock).URL, "")
	testserver.Must(t, err)
	_, err = New(c, 1, clock.Now).Fill(ctx, time.Minute)
	testserver.Must(t, err)

	testserver.Must(t, c.Send(ctx, "PATCH", "/v1/users/"+hermit, map[string]bool{"protected": false}, nil))
	testserver.Must(t, c.Send(ctx, "PATCH", "/v1/users/"+viewer, map[string]bool{"protected": true}, nil))
	testserver.Must(t, c.Send(ctx, "PUT", "/v1/users/"+viewer+"/blocks/demo_heron", nil, nil))
	testserver.Must(t, c.Send(ctx, "PUT", "/v1/categories/product", map[string]any{"scopes": [][]string{{"shop"}}}, nil))
	clock.Advance(time.Minute)
	_, err = New(c, 1, clock.Now).Fill(ctx, time.Minute)
	testserver.Must(t, err)
	var product struct{ Scopes [][]string }
	if err := c.Get(ctx, "/v1/categories/product", nil, &product); err != nil || fmt.Sprint(product.Scopes) != "[[shop]]" {
		t.Errorf("the scopes are %v (error: %v), want them left alone", product.Scopes, err)
	}
}

func TestASeedDecidesTheTraffic(t *testing.T) {
	traffic := func(seed uint64) []any {
		d := New(nil, seed, func() time.Time { return noon })
		return []any{d.social.follows(), d.social.past(noon), d.events.during(noon, time.Minute)}
	}
	first, again, other := traffic(1), traffic(1), traffic(2)
	for i := range first {
		if !reflect.DeepEqual(first[i], again[i]) || reflect.DeepEqual(first[i], other[i]) {
			t.Errorf("%T does not follow the seed", first[i])
		}
	}
}

// Otherwise every item would rise, or fall, once the live flow took over.
func TestThePastAndTheLiveFlowHaveOneRate(t *testing.T) {
	c := eventGenerator{random: rand.New(rand.NewPCG(1, 1)), firstBurst: noon.Add(24 * time.Hour)}
	rate := func(span time.Duration) (count, people float64) {
		for at := noon; at.Before(noon.Add(time.Hour)); at = at.Add(span) {
			for _, e := range slices.DeleteFunc(c.during(at, span), func(e event) bool { return e.UserID == "" || e.Item == spamTag }) {
				count, people = count+float64(e.Count), people+1
			}
		}
		return count, people
	}
	wantCount, wantPeople := rate(time.Hour)
	for _, span := range []time.Duration{time.Second, time.Minute} {
		count, people := rate(span)
		if r, p := count/wantCount, people/wantPeople; min(r, p) < 0.9 || max(r, p) > 1.1 {
			t.Errorf("in steps of %v, counts are %.2f and people %.2f of an hour sent whole", span, r, p)
		}
	}
}
