package trending_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/trending"
)

func TestBoundsHoldOnEveryStream(t *testing.T) {
	t.Parallel()
	for name, stream := range streams {
		for _, capacity := range []int{1, 16, 400} {
			t.Run(fmt.Sprint(name, "/", capacity), func(t *testing.T) {
				w, r, m := sqliteWorld(t), rand.New(rand.NewPCG(uint64(capacity), uint64(len(name)))), model{}
				opts := trending.Options{Capacity: capacity, SketchWidth: 4 * capacity, SketchDepth: 1 + r.IntN(8)}
				engines, item := []*engine{w.engine(opts), w.engine(opts)}, stream(r)
				var standing []trending.Event
				for round := range 12 {
					events := w.randomEvents(r, item, 150)
					var retractions []trending.Event
					for range min(len(standing), r.IntN(3)*15) {
						i := r.IntN(len(standing))
						retractions = append(retractions, tagAt(standing[i].Item, -standing[i].Count, standing[i].Time))
						standing[i], standing = standing[len(standing)-1], standing[:len(standing)-1]
					}
					// The last of the events is taken back before it arrives.
					last := events[len(events)-1]
					w.addTx(engines[r.IntN(2)], append(retractions, tagAt(last.Item, -last.Count, last.Time))...)
					w.must(engines[r.IntN(2)].Sync(w.ctx))
					w.add(engines[r.IntN(2)], events[:100]...)
					w.addTx(engines[r.IntN(2)], events[100:]...)
					standing = append(standing, events[:len(events)-1]...)
					m.add(noon, append(append(retractions, events...), tagAt(last.Item, -last.Count, last.Time))...)
					if round%3 == 2 {
						w.verify(engines[r.IntN(2)], m)
						w.clock.Advance([]time.Duration{time.Second, 30 * time.Second, 31 * time.Minute}[r.IntN(3)])
					}
				}
			})
		}
	}
}

func TestLateBurstInAFullMinuteIsListed(t *testing.T) {
	w, m := sqliteWorld(t), model{}
	opts := trending.Options{Capacity: 32, SketchWidth: 1024}
	steady, bursting := w.engine(opts), w.engine(opts)
	for i := range 32 {
		m.add(noon, tag(fmt.Sprint("steady", i), 100))
		w.add(steady, tag(fmt.Sprint("steady", i), 100))
	}
	// No single flush of the burst would earn it a place.
	for range 12 {
		w.must(steady.Sync(w.ctx))
		m.add(noon, tag("burst", 30))
		w.add(bursting, tag("burst", 30))
	}
	w.verify(steady, m)
	if top := w.top(steady, trending.Query{K: 1}).Items[0]; top.Key != "burst" {
		t.Fatalf("the leader is %+v", top)
	}
}

func TestItemSpreadThinlyOverInstancesStaysWithinTheBound(t *testing.T) {
	w, m := sqliteWorld(t), model{}
	var e *engine
	for instance := range 4 {
		e = w.engine(trending.Options{Capacity: 8, SketchWidth: 1024})
		var events []trending.Event
		for i := range 8 {
			events = append(events, tag(fmt.Sprint("local", instance, i), 10))
		}
		events = append(events, tag("everywhere", 9))
		m.add(noon, events...)
		w.add(e, events...)
	}
	w.verify(e, m)
	if got := w.top(e, trending.Query{}); *got.MaxUnlisted < 36 || got.Exact {
		t.Fatalf("an item with 36 is unlisted, but got %+v", got)
	}
}

func TestDeletedSpamFalls(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.addTx(e, tag("Spam", 50), tag("real", 3), tag("half", 4))
	w.equal(keys(w.top(e, trending.Query{})), []string{"spam", "half", "real"})
	w.addTx(e, tag("Spam", -50), tag("half", -2))
	got := w.top(e, trending.Query{})
	w.equal(counts(got), map[string]int64{"real": 3, "half": 2})
	w.equal(got.Exact, true)
}

func TestRetractionsInTheTailCostTheLeadersNothing(t *testing.T) {
	w, m := sqliteWorld(t), model{}
	e := w.engine(trending.Options{Capacity: 8})
	events := []trending.Event{tag("hit", 20)}
	for i := range 7 {
		events = append(events, tag(fmt.Sprint("other", i), 10))
	}
	for i := range 25 {
		events = append(events, tag(fmt.Sprint("tail", i), 1))
	}
	m.add(noon, events...)
	w.add(e, events...)
	for i := range 25 {
		w.sync(e)
		m.add(noon, tag(fmt.Sprint("tail", i), -1))
		w.addTx(e, tag(fmt.Sprint("tail", i), -1))
	}
	w.verify(e, m)
	if got := counts(w.top(e, trending.Query{})); len(got) != 8 || got["hit"] != 20 {
		t.Fatalf("got %v", got)
	}
}

func TestUsersAreMergedAcrossInstancesAndMinutes(t *testing.T) {
	w, r := sqliteWorld(t), rand.New(rand.NewPCG(1, 2))
	_, err := w.db.Write.Exec(`INSERT INTO tl_log_state (id, user_seed) VALUES (1, 42)`)
	w.must(err)
	engines := []*engine{w.engine(trending.Options{}), w.engine(trending.Options{})}
	truth := map[string]map[int]bool{}
	for batch := range 4 {
		var events []trending.Event
		for rank := range 160 { // More than a bucket keeps every user of.
			item := fmt.Sprint("item", rank)
			if batch == 0 {
				truth[item] = map[int]bool{}
			}
			for range 500 - 2*rank {
				user := r.IntN(1500)
				truth[item][user] = true
				events = append(events, trending.Event{Category: "video", Item: item, UserID: fmt.Sprint(rank, "/", user), Time: w.ago(time.Duration(batch/2) * time.Minute)})
			}
		}
		w.add(engines[batch%2], events...)
	}
	var off float64
	for _, item := range w.top(engines[0], trending.Query{Category: "video", K: 100}).Items {
		off += math.Abs(float64(item.Users)/float64(len(truth[item.Key]))-1) / 100
	}
	if off > 0.02 {
		t.Fatalf("the top 100 are %.1f%% off on average", 100*off)
	}
}

func TestFloodOfOldMinutesMakesOnlyHourBuckets(t *testing.T) {
	w, m := sqliteWorld(t), model{}
	e := w.engine(trending.Options{})
	var events []trending.Event
	for age := range 20_000 {
		events = append(events, tagAt("x", 1, w.ago(time.Duration(age)*time.Minute)))
	}
	m.add(noon, events...)
	w.add(e, events...)
	w.verify(e, m)
	if keys := w.rdb.DBSize(w.ctx).Val(); keys > int64(2*(126+194)+1+len(record.Builtin)) { // Each built-in category has a canary.
		t.Fatalf("Redis has %d keys", keys)
	}
}
