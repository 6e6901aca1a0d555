package trending_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/trending"
)

// posts returns an event by each of n people.
func posts(item string, n int, at time.Time) []trending.Event {
	events := make([]trending.Event, n)
	for i := range events {
		events[i] = trending.Event{Category: trending.Hashtag, Item: item, Time: at, UserID: fmt.Sprint("user", i)}
	}
	return events
}

func TestOnlyTheNewBurstRises(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	const day = 24 * time.Hour
	var events []trending.Event
	for age := time.Duration(0); age < 3*time.Hour; age += 5 * time.Minute {
		events = append(events, posts("evergreen", 40, w.ago(age))...)
	}
	for days := range time.Duration(4) {
		events = append(events, posts("ritual", 50, w.ago(days*day+days*20*time.Minute))...)
	}
	events = append(append(events, posts("monday", 60, noon)...), posts("monday", 55, w.ago(7*day))...)
	for range 50 {
		events = append(events, posts("flood", 1, noon)...)
	}
	events = append(append(events, posts("pair", 2, noon)...), posts("new", 8, noon)...)
	events = append(append(events, posts("grown", 12, noon)...), posts("grown", 2, w.ago(day))...)
	w.add(e, events...)

	for _, window := range []time.Duration{5 * time.Minute, time.Hour} {
		got := w.top(e, trending.Query{By: trending.ByRising, Window: window})
		w.equal(got.Items, []trending.Item{
			{Rank: 1, Item: "#new", Key: "new", ApproxCount: 8, MaxCount: 8, Score: 64, Users: 8},
			{Rank: 2, Item: "#grown", Key: "grown", ApproxCount: 12, MaxCount: 12, Score: 100.0 / 3, Users: 12, Expected: 2},
		})
	}
}

func TestDayIsComparedWithTheMedianDay(t *testing.T) {
	const day = 24 * time.Hour
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	var events []trending.Event
	for item, people := range map[string][]int{ // These are today's, yesterday's, and so on.
		"daily":    {50, 40, 40, 40, 40, 40, 40, 40},
		"weekdays": {50, 0, 0, 40, 40, 40, 40, 0},
		"weekly":   {50, 0, 0, 0, 0, 0, 0, 40},
		"again":    {20, 30, 0, 0, 90},
		"small":    {13, 1, 1, 1, 1, 1, 1, 5},
		"large":    {119, 39, 39, 39, 39, 39, 39, 39},
	} {
		for back, n := range people {
			events = append(events, posts(item, n, w.ago(time.Duration(back)*day+3*time.Hour))...)
		}
	}
	for range 50 {
		events = append(events, posts("flood", 1, w.ago(3*time.Hour))...)
	}
	// This weekly habit is in the window's first hour, and a week before in the oldest hour that is kept.
	events = append(append(events, posts("edge", 50, w.ago(day-time.Minute))...), posts("edge", 40, w.ago(8*day-time.Minute))...)
	w.add(e, events...)
	w.equal(keys(w.top(e, trending.Query{By: trending.ByRising, Window: day})), []string{"again", "small", "large"})
	// A range of exactly a day needs no scaling, so its scores are round.
	end := noon.Truncate(time.Hour)
	scores := map[string]float64{}
	for _, item := range w.top(e, trending.Query{By: trending.ByRising, Start: end.Add(-day), End: end}).Items {
		scores[item.Key] = item.Score
	}
	w.equal(scores, map[string]float64{"again": 400, "small": 36, "large": 4})
}

func TestDaysBeforeACategoryBeganDoNotCount(t *testing.T) {
	const day = 24 * time.Hour
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	events := append(posts("new", 5, noon), posts("evergreen", 2, w.ago(2*day+3*time.Hour))...)
	for days := range time.Duration(2) {
		events = append(events, posts("evergreen", 40, w.ago(days*day+3*time.Hour))...)
	}
	w.add(e, events...)
	w.equal(keys(w.top(e, trending.Query{By: trending.ByRising, Window: day})), []string{"new"})
}

func TestWeekIsComparedWithWhatIsKeptBeforeIt(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	events := []trending.Event{tag("new", 20)}
	for age := time.Duration(0); age < 8*24*time.Hour; age += 6 * time.Hour {
		events = append(events, tagAt("evergreen", 100, w.ago(age)))
	}
	w.add(e, events...)
	w.equal(keys(w.top(e, trending.Query{By: trending.ByRising, Window: 7 * 24 * time.Hour})), []string{"new"})
}

func TestRisingNeverAddsCountsToPeople(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, append(posts("a", 1, noon), tag("a", 20))...)
	w.add(e, append(posts("b", 4, noon), tag("b", 1))...)
	w.equal(w.top(e, trending.Query{By: trending.ByRising}).Items,
		[]trending.Item{{Rank: 1, Item: "#b", Key: "b", ApproxCount: 5, MaxCount: 5, Score: 16, Users: 4}})
}

func TestCountsDoNotCompeteWithPeople(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, append(posts("named", 30, noon), tag("anonymous", 20))...)
	w.equal(keys(w.top(e, trending.Query{By: trending.ByRising})), []string{"named"})
}

func TestPeopleArePeopleAtAnyRank(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	var events []trending.Event
	for i := range 1000 { // Their users are far more than a bucket keeps in full.
		events = append(events, posts(fmt.Sprint("item", i), 200, noon)...)
	}
	for _, ev := range posts("ring", 5, noon) {
		ev.Count = 30
		events = append(events, ev)
	}
	w.add(e, events...)
	for _, by := range []trending.Ranking{trending.ByCount, trending.ByRising, trending.ByUsers} {
		items := w.top(e, trending.Query{By: by, K: 2000}).Items
		if last := items[len(items)-1]; len(items) != 1001 || last.Key != "ring" || last.Users != 5 || (by == trending.ByRising && last.Score != 25) {
			t.Fatalf("by %s, the last of %d is %+v", by, len(items), last)
		}
		for _, item := range items[:1000] {
			if item.Users < 100 || item.Users > 200 {
				t.Fatalf("by %s, got %+v for 200 users", by, item)
			}
		}
	}
}

func TestCountsStandInForPeople(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	var events []trending.Event
	for age := time.Duration(0); age < 27*time.Hour; age += 10 * time.Minute {
		events = append(events, tagAt("steady", 1000, w.ago(age)), tagAt("surging", 100, w.ago(age)))
	}
	w.add(e, append(events, tag("surging", 400), tag("twice", 2))...)
	w.equal(keys(w.top(e, trending.Query{By: trending.ByRising, Window: 10 * time.Minute})), []string{"surging"})
}

func TestCommonPhrasesDoNotRiseWithTheTraffic(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	var events []trending.Event
	say := func(phrase string, people int, at time.Time) {
		for _, ev := range posts(phrase, people, at) {
			ev.Category = "tweet:phrase"
			events = append(events, ev)
		}
	}
	for age := 2 * time.Hour; age < 48*time.Hour; age += time.Hour {
		say("the", 10, w.ago(age))
		say("of the", 4, w.ago(age))
	}
	say("the", 60, noon)
	say("of the", 25, noon)
	say("total eclipse", 20, noon)
	w.addTx(e, events...)
	w.equal(keys(w.top(e, trending.Query{Category: "tweet:phrase", By: trending.ByRising})), []string{"total eclipse"})
}

func TestANewPhraseRisesAboveFullBuckets(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{Capacity: 8})
	var events []trending.Event
	for _, category := range []string{"tweet:phrase", "tweet:link"} {
		for i := range 30 {
			events = append(events, trending.Event{Category: category, Item: fmt.Sprint("old", i), Count: 2, Time: w.ago(24 * time.Hour)})
		}
		for _, ev := range posts("new", 3, noon) {
			ev.Category = category
			events = append(events, ev)
		}
	}
	w.addTx(e, events...)
	w.equal(keys(w.top(e, trending.Query{Category: "tweet:phrase", By: trending.ByRising})), []string{"new"})
	w.equal(len(w.top(e, trending.Query{Category: "tweet:link", By: trending.ByRising}).Items), 0)
}
