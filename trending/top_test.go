package trending_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/trending"
)

func testCountsAndRanks(w *world) {
	e := w.engine(trending.Options{})
	w.add(e,
		trending.Event{Category: "HashTag", Item: "#Eid", Count: 3, UserID: "u1"},
		trending.Event{Category: "hashtag", Item: "＃EID", UserID: "u2", Time: w.ago(time.Minute)},
		tag("b", 2), tag("a", 2), tag("c", 1), tagAt("old", 9, w.ago(time.Hour)))
	minute := noon.Truncate(time.Minute)
	w.equal(w.top(e, trending.Query{K: 3}), &trending.Result{
		Category: "hashtag", Window: "1h", By: "count", Exact: true, MaxUnlisted: new(int64(1)),
		Start: minute.Add(-59 * time.Minute), End: minute.Add(time.Minute),
		Items: []trending.Item{
			{Rank: 1, Item: "#Eid", Key: "eid", ApproxCount: 4, MaxCount: 4, Score: 4, Users: 2},
			{Rank: 2, Item: "#a", Key: "a", ApproxCount: 2, MaxCount: 2, Score: 2},
			{Rank: 3, Item: "#b", Key: "b", ApproxCount: 2, MaxCount: 2, Score: 2},
		}})
	w.equal(w.top(e, trending.Query{K: 1, By: trending.ByDecay}).Items,
		[]trending.Item{{Rank: 1, Item: "#Eid", Key: "eid", ApproxCount: 4, MaxCount: 4, Score: 3.5, Users: 2}})

	small := w.engine(trending.Options{Prefix: "small", Capacity: 2})
	for i := range 6 {
		w.add(small, trending.Event{Category: "video", Item: "hit", Count: 100}, trending.Event{Category: "video", Item: fmt.Sprint(i)})
		w.must(small.Sync(w.ctx))
	}
	if top := w.top(small, trending.Query{Category: "video", K: 1}); top.Items[0].Key != "hit" || top.Items[0].ApproxCount != 600 {
		w.Fatalf("a full bucket gave %+v", top)
	}
}

func TestCountsAndRanks(t *testing.T) {
	t.Parallel()
	t.Run("without a log", func(t *testing.T) { testCountsAndRanks(newWorld(t, "")) })
	t.Run("miniredis", func(t *testing.T) {
		w := newWorld(t, "")
		w.rdb = redis.NewClient(&redis.Options{Addr: miniredis.RunT(t).Addr()})
		t.Cleanup(func() { _ = w.rdb.Close() })
		testCountsAndRanks(w)
	})
}

func TestWindowsRoundToBuckets(t *testing.T) {
	eachStore(t, func(w *world) {
		e := w.engine(trending.Options{})
		for _, age := range []time.Duration{0, 4, 5, 119, 120, 150, 151, 24 * 60, 7*24*60 + 30, 7*24*60 + 31, 9 * 24 * 60} {
			w.add(e, tagAt("x", 1, w.ago(age*time.Minute)))
		}
		w.add(e, tagAt("x", 100, w.ago(-2*time.Minute)))
		at := func(day, hour, minute int) time.Time { return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC) }
		for _, c := range []struct {
			query      trending.Query
			start, end time.Time
			count      int64
		}{
			{trending.Query{Window: time.Minute}, at(16, 12, 30), at(16, 12, 31), 1},
			{trending.Query{Window: 5 * time.Minute}, at(16, 12, 26), at(16, 12, 31), 2},
			{trending.Query{Window: 2 * time.Hour}, at(16, 10, 31), at(16, 12, 31), 4},
			{trending.Query{Window: 121 * time.Minute}, at(16, 10, 0), at(16, 12, 31), 6},
			{trending.Query{Window: 24 * time.Hour}, at(15, 12, 0), at(16, 12, 31), 8},
			{trending.Query{Window: 7 * 24 * time.Hour}, at(9, 12, 0), at(16, 12, 31), 9},
			{trending.Query{Start: at(16, 12, 25).Add(time.Second), End: at(16, 12, 26).Add(time.Second)}, at(16, 12, 25), at(16, 12, 27), 2},
			{trending.Query{Start: at(16, 9, 50), End: at(16, 10, 10)}, at(16, 9, 0), at(16, 11, 0), 4},
			{trending.Query{Start: at(16, 12, 0), End: at(16, 13, 0)}, at(16, 12, 0), at(16, 13, 0), 103},
			{trending.Query{Start: at(16, 12, 29)}, at(16, 12, 29), at(16, 12, 31), 1},
		} {
			for _, c.query.By = range []trending.Ranking{trending.ByCount, trending.ByDecay} {
				got := w.top(e, c.query)
				if !got.Start.Equal(c.start) || !got.End.Equal(c.end) || counts(got)["x"] != c.count || !got.Exact {
					w.Errorf("%+v: got %+v, want %d in [%v, %v)", c.query, got, c.count, c.start, c.end)
				}
			}
		}
	})
}

func TestDecayWeights(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, tag("x", 1), tagAt("x", 10, w.ago(3*time.Minute)), tagAt("x", 1000, w.ago(5*time.Hour)))
	const hourAge = 5*60 + 30 - 29.5 // the middle of 07:00-08:00, at 12:30
	for halfLife, want := range map[time.Duration]float64{
		0:         1 + 10.0/4 + 1000/(hourAge+1),
		time.Hour: 1 + 10*math.Exp2(-3.0/60) + 1000*math.Exp2(-hourAge/60),
		1:         1,
	} {
		got := w.top(e, trending.Query{By: trending.ByDecay, Window: 24 * time.Hour, HalfLife: halfLife}).Items[0]
		if math.Abs(got.Score-want) > 1e-9 || got.ApproxCount != 1011 {
			t.Errorf("half-life %v: got %+v, want the score %v", halfLife, got, want)
		}
	}
}

func TestCountsLeaveTheWindowWithoutTraffic(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, tag("x", 1))
	q := trending.Query{Window: 5 * time.Minute}
	w.clock.Advance(4 * time.Minute)
	w.equal(keys(w.top(e, q)), []string{"x"})
	w.clock.Advance(time.Minute)
	got, err := e.Top(w.ctx, q)
	w.must(err)
	w.equal(got.Items, []trending.Item{})
}

func TestEventsShowWithoutSync(t *testing.T) {
	eachStore(t, func(w *world) {
		writer, reader := w.engine(trending.Options{}), w.engine(trending.Options{})
		w.must(writer.Sync(w.ctx))
		w.must(reader.Sync(w.ctx))
		w.add(writer, tag("event", 1), tagAt("late", 2, w.ago(5*time.Hour)))
		w.addTx(writer, tag("tweet", 3))
		w.eventually(reader, trending.Query{Window: 24 * time.Hour}, map[string]int64{"event": 1, "late": 2, "tweet": 3})
	})
}

func TestBadQueries(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	for _, c := range []struct {
		says  string
		query trending.Query
	}{
		{"category:", trending.Query{Category: "a}b"}},
		{"k:", trending.Query{K: 2001}},
		{"k:", trending.Query{K: -1}},
		{"by:", trending.Query{By: "hot"}},
		{"half_life:", trending.Query{HalfLife: time.Hour}},
		{"window:", trending.Query{Window: time.Second}},
		{"window:", trending.Query{Window: 8 * 24 * time.Hour}},
		{"window:", trending.Query{Window: time.Hour, Start: noon}},
		{"start:", trending.Query{End: noon}},
		{"start:", trending.Query{Start: noon, End: noon}},
		{"exact=true", trending.Query{Start: w.ago(9 * 24 * time.Hour), End: noon}},
	} {
		if _, err := e.Top(w.ctx, c.query); !errors.Is(err, trending.ErrInvalid) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: got %v, want an error with %q", c.query, err, c.says)
		}
	}
}

func TestHistory(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, tag("Go", 2), tagAt("go", 3, w.ago(2*time.Minute)), tagAt("go", 7, w.ago(3*time.Hour)), tag("other", 1))
	w.must(e.Sync(w.ctx))
	points := func(first time.Time, step time.Duration, counts ...int64) (points []trending.Point) {
		for i, n := range counts {
			points = append(points, trending.Point{Start: first.Add(time.Duration(i) * step), ApproxCount: n, MaxCount: n})
		}
		return points
	}
	got, err := e.History(w.ctx, "", "#GO", 3*time.Minute)
	w.must(err)
	w.equal(got, &trending.History{Step: "1m", Points: points(w.ago(2*time.Minute).Truncate(time.Minute), time.Minute, 3, 0, 2)})
	got, err = e.History(w.ctx, "", "go", 3*time.Hour)
	w.must(err)
	w.equal(got, &trending.History{Step: "1h", Points: points(w.ago(3*time.Hour).Truncate(time.Hour), time.Hour, 7, 0, 0, 5)})
}

func testBlocklist(w *world) {
	a, b := w.engine(trending.Options{}), w.engine(trending.Options{})
	w.add(a, tag("spam", 9), tag("x", 3), tag("y", 2), tag("z", 1))
	q := trending.Query{K: 2}
	w.equal(keys(w.top(a, q)), []string{"spam", "x"})
	w.equal(keys(w.top(b, q)), []string{"spam", "x"})

	w.must(a.Block(w.ctx, "hashtag", "#SPAM"))
	got, err := a.Top(w.ctx, q)
	w.must(err)
	w.equal(keys(got), []string{"x", "y"})
	w.equal(*got.MaxUnlisted, int64(1))
	w.eventually(b, q, map[string]int64{"x": 3, "y": 2})
	blocked, err := b.Blocked(w.ctx, "")
	w.must(err)
	w.equal(blocked, []string{"spam"})

	w.add(b, tag("spam", 1))
	w.must(b.Unblock(w.ctx, "hashtag", "spam"))
	w.equal(counts(w.top(b, q)), map[string]int64{"spam": 10, "x": 3})
}

func TestBlocklist(t *testing.T) {
	eachStore(t, testBlocklist)
	t.Run("without a log", func(t *testing.T) { testBlocklist(newWorld(t, "")) })
}

func TestCountsBeyondDoublesKeepTheirBounds(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	w.add(e, tag("x", 1))
	w.must(e.Sync(w.ctx))
	const huge = 1<<54 + 1
	key := fmt.Sprintf("tl:{hashtag}:m:%d", noon.Truncate(time.Minute).Unix())
	w.must(w.rdb.ZIncrBy(w.ctx, key, huge-1, "x").Err())
	if got := w.top(e, trending.Query{}); got.Exact || got.Items[0].ApproxCount > huge || got.Items[0].MaxCount < huge {
		t.Fatalf("got %+v for a count of %d", got, int64(huge))
	}
}
