package trending_test

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/trendline/trendline/trending"
)

// model is a plain map of every acknowledged event.
type model map[modelKey]int64

type modelKey struct {
	minute time.Time
	item   string
}

func (m model) add(now time.Time, events ...trending.Event) {
	for _, ev := range events {
		if ev.Time.IsZero() {
			ev.Time = now
		}
		m[modelKey{ev.Time.Truncate(time.Minute), ev.Item}] += ev.Count
	}
}

func (m model) between(start, end time.Time) map[string]int64 {
	sums := map[string]int64{}
	for key, n := range m {
		if !key.minute.Before(start) && key.minute.Before(end) {
			sums[key.item] += n
		}
	}
	return sums
}

// check holds a list to its promises.
func (m model) check(r *trending.Result, k, capacity int) error {
	truth := m.between(r.Start, r.End)
	fits := len(truth) <= capacity
	if len(r.Items) > k || (fits && !r.Exact) {
		return fmt.Errorf("%d distinct items gave %+v", len(truth), r)
	}
	for i, item := range r.Items {
		n := truth[item.Key]
		if n <= 0 || n < item.ApproxCount || n > item.MaxCount || (r.Exact && item.ApproxCount != item.MaxCount) {
			return fmt.Errorf("the true count is %d, but got %+v (exact: %v)", n, item, r.Exact)
		}
		if i > 0 && !before(r.Items[i-1], item) {
			return fmt.Errorf("%+v comes before %+v", r.Items[i-1], item)
		}
		delete(truth, item.Key)
	}
	for key, n := range truth {
		if r.MaxUnlisted != nil && n > *r.MaxUnlisted {
			return fmt.Errorf("%s is unlisted with %d, above max_unlisted %d", key, n, *r.MaxUnlisted)
		}
		if r.Exact && n > 0 && (len(r.Items) < k || (r.By == trending.ByCount && !before(r.Items[k-1], trending.Item{Key: key, Score: float64(n)}))) {
			return fmt.Errorf("the list says it is exact, but lacks %s with %d: %+v", key, n, r.Items)
		}
	}
	return nil
}

func before(a, b trending.Item) bool {
	return a.Score > b.Score || (a.Score == b.Score && a.Key < b.Key)
}

// verify checks an engine's lists over several ranges against the model.
func (w *world) verify(e *engine, m model) {
	w.Helper()
	w.sync(e)
	hour := w.ago(time.Hour).Truncate(time.Hour)
	for _, q := range []trending.Query{
		{K: 3, Window: time.Minute}, {K: 2000, Window: 5 * time.Minute}, {K: 5}, {K: 20, By: trending.ByDecay},
		{K: 2000, Window: 48 * time.Hour}, {K: 4, Start: hour, End: hour.Add(time.Hour)},
	} {
		if err := m.check(w.whole(e, q), q.K, e.in.Config().Capacity); err != nil {
			w.Fatalf("%+v: %v", q, err)
		}
	}
}

// streams are the shapes of traffic, each a source of item numbers.
var streams = map[string]func(*rand.Rand) func() uint64{
	"zipf":     func(r *rand.Rand) func() uint64 { return rand.NewZipf(r, 1.1, 1, 1_000_000).Uint64 },
	"flat":     func(r *rand.Rand) func() uint64 { return func() uint64 { return r.Uint64N(300) } },
	"few":      func(r *rand.Rand) func() uint64 { return func() uint64 { return r.Uint64N(12) } },
	"distinct": func(r *rand.Rand) func() uint64 { return r.Uint64 },
}

// randomEvents returns events that are mostly from now, and some from the edges of minutes and hours past.
func (w *world) randomEvents(r *rand.Rand, item func() uint64, n int) []trending.Event {
	minute := w.clock.Now().Truncate(time.Minute)
	times := []time.Time{minute, minute.Add(-1), minute.Add(-4 * time.Minute), minute.Truncate(time.Hour).Add(-1), minute.Add(-30 * time.Hour)}
	events := make([]trending.Event, n)
	for i := range events {
		events[i] = tagAt(fmt.Sprint("i", item()), 1, w.clock.Now())
		if r.IntN(4) == 0 {
			events[i].Time = times[r.IntN(len(times))]
		}
		if r.IntN(50) == 0 {
			events[i].Count = []int64{7, 1000, 1_000_000_000}[r.IntN(3)]
		}
	}
	return events
}
