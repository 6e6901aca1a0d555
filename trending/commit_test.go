package trending_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/trending"
)

func (w *world) commit(e *engine, g ingest.Guard, events ...trending.Event) (int, error) {
	b := e.in.NewBatch()
	defer b.Release()
	for _, ev := range events {
		if err := b.Add(ingest.Event(ev)); err != nil {
			return 0, err
		}
	}
	return e.in.Commit(w.ctx, b, g)
}

func TestBadEventsAreRefusedWhole(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	for _, c := range []struct {
		field string
		event trending.Event
	}{
		{"type", trending.Event{Item: "x"}},
		{"type", trending.Event{Category: "a b", Item: "x"}},
		{"type", trending.Event{Category: strings.Repeat("a", 65), Item: "x"}},
		{"item_id", trending.Event{Category: "video"}},
		{"item_id", tag("#", 1)},
		{"item_id", tag("\xff", 1)},
		{"item_id", tag(strings.Repeat("a", 513), 1)},
		{"count", tag("x", -1)},
		{"count", tag("x", 1_000_000_001)},
		{"timestamp", tagAt("x", 1, noon.AddDate(1, 0, 0))},
		{"timestamp", tagAt("x", 1, noon.Add(5*time.Minute+time.Second))},
		{"user_id", trending.Event{Category: "video", Item: "x", UserID: "a\nb"}},
		{"user_id", trending.Event{Category: "video", Item: "x", UserID: strings.Repeat("a", 129)}},
	} {
		if err := e.Add(w.ctx, tag("good", 1), c.event); !errors.Is(err, trending.ErrInvalid) || !strings.HasPrefix(err.Error(), "event 2: "+c.field+":") {
			t.Errorf("%+v: got %v, want an error for %s", c.event, err, c.field)
		}
	}
	w.equal(keys(w.top(e, trending.Query{})), []string{})
	categories, err := e.Categories(w.ctx)
	w.must(err)
	w.equal(categories, []string{})
}

func TestItemsStayText(t *testing.T) {
	eachStore(t, func(w *world) {
		e, want := w.engine(trending.Options{Capacity: 8}), map[string]int64{}
		for i, item := range []string{"a}b:{c", "nul\x00", "+size", "#Not_A_Tag", "'; --", strings.Repeat("é", 256)} {
			want[item] = int64(i + 1)
			w.add(e, trending.Event{Category: "any.thing", Item: item, Count: want[item]})
		}
		w.equal(counts(w.top(e, trending.Query{Category: "any.thing"})), want)
		w.must(e.Block(w.ctx, "any.thing", "nul\x00"))
		delete(want, "nul\x00")
		w.must(w.rdb.FlushAll(w.ctx).Err())
		w.equal(counts(w.top(e, trending.Query{Category: "any.thing"})), want)
	})
}

func TestBatchAllocatesNothingForAnEvent(t *testing.T) {
	w := newWorld(t, "")
	e := w.engine(trending.Options{})
	b := e.in.NewBatch()
	w.must(e.Close(w.ctx)) // Its background work would be counted too.
	ev := ingest.Event{Category: "hashtag", Item: "#Go", Time: noon, UserID: "u1"}
	if allocs := testing.AllocsPerRun(10_000, func() { _ = b.Add(ev) }); allocs != 0 || b.Len() != 10_001 {
		t.Fatalf("%v allocations for each of %d events", allocs, b.Len())
	}
}

func TestKeyGivesOneCommit(t *testing.T) {
	eachStore(t, func(w *world) {
		engines := []*engine{w.engine(trending.Options{}), w.engine(trending.Options{})}
		var all sync.WaitGroup
		for i := range 24 {
			all.Go(func() {
				guard := ingest.Guard{Key: fmt.Sprint("key", i%3), Fingerprint: []byte("body")}
				if n, err := w.commit(engines[i%2], guard, tag("a", 1), tag("b", 1)); n != 2 || err != nil {
					w.Errorf("got %d, %v", n, err)
				}
			})
		}
		all.Wait()
		e, other := engines[0], ingest.Guard{Key: "key0", Fingerprint: []byte("another")}
		if _, err := w.commit(e, other, tag("a", 1)); !errors.Is(err, fault.Conflict) {
			w.Fatalf("another body gave %v", err)
		}
		w.equal(counts(w.top(e, trending.Query{})), map[string]int64{"a": 3, "b": 3})

		w.clock.Advance(24*time.Hour + time.Second)
		_, err := w.commit(e, other, tag("a", 1))
		w.must(err)
		w.equal(counts(w.top(e, trending.Query{})), map[string]int64{"a": 1})
	})
}

func TestCursorIsComparedAndSet(t *testing.T) {
	eachStore(t, func(w *world) {
		e := w.engine(trending.Options{})
		for _, step := range []struct {
			from, to int64
			events   []trending.Event
			want     error
		}{
			{3, 5, []trending.Event{tag("a", 1000)}, ingest.ErrCursorMoved},
			{0, 5, []trending.Event{tag("a", 1)}, nil},
			{0, 5, []trending.Event{tag("a", 1000)}, ingest.ErrCursorMoved},
			{5, 9, nil, nil},
			{9, 2, []trending.Event{tag("a", 10)}, nil},
		} {
			if _, err := w.commit(e, ingest.Guard{Cursor: ingest.Cursor{Name: "file", From: step.from, To: step.to}}, step.events...); !errors.Is(err, step.want) {
				w.Fatalf("%+v: got %v", step, err)
			}
		}
		at, err := e.in.Cursor(w.ctx, "file")
		w.must(err)
		w.equal(at, int64(2))
		w.equal(counts(w.top(e, trending.Query{})), map[string]int64{"a": 11})
	})
}

func TestCategoriesAreLimited(t *testing.T) {
	eachStore(t, func(w *world) {
		a, b := w.engine(trending.Options{MaxCategories: 2}), w.engine(trending.Options{MaxCategories: 2})
		in := func(category string) trending.Event { return trending.Event{Category: category, Item: "x"} }
		w.add(a, in("one"))
		guard := ingest.Guard{Key: "key"}
		if _, err := w.commit(b, guard, in("two"), in("three")); !errors.Is(err, trending.ErrInvalid) {
			w.Fatalf("a third category gave %v", err)
		}
		// The refusal used up neither the key nor the second place.
		_, err := w.commit(b, guard, in("second"), in("hashtag"))
		w.must(err)
		if err := b.Add(w.ctx, in("one"), in("third")); !errors.Is(err, trending.ErrInvalid) || !strings.HasPrefix(err.Error(), "event 2: ") {
			w.Fatalf("a third category gave %v", err)
		}
		w.addTx(a, in("retweet"))
		w.must(a.Sync(w.ctx))
		categories, err := a.Categories(w.ctx)
		w.must(err)
		w.equal(categories, []string{"hashtag", "one", "retweet", "second"})
	})
}

func TestAddTxFollowsItsTransaction(t *testing.T) {
	eachStore(t, func(w *world) {
		e := w.engine(trending.Options{})
		undo := errors.New("undo")
		if err := w.db.Tx(w.ctx, func(tx *sql.Tx) error {
			return errors.Join(e.in.AddTx(w.ctx, tx, slices.Values([]ingest.Event{ingest.Event(tag("undone", 1))})), undo)
		}); err.Error() != "undo" {
			w.Fatal(err)
		}
		w.addTx(e, tag("kept", 1), tag(strings.Repeat("a", 5000), 1))
		w.equal(keys(w.top(e, trending.Query{})), []string{"kept"})
	})
}

// loadedLog claims a backlog that never shrinks.
type loadedLog struct {
	ingest.Log
	backlog atomic.Int64
}

func (l *loadedLog) Backlog() int64 { return l.backlog.Load() }

func TestOverloadIsRefusedAndNotCounted(t *testing.T) {
	w := sqliteWorld(t)
	storage := w.openStorage()
	log := &loadedLog{Log: storage.Log}
	storage.Log = log
	e := w.engineOver(storage, trending.Options{})
	log.backlog.Store(1 << 30)
	if err := e.Add(w.ctx, tag("a", 1)); !errors.Is(err, trending.ErrUnavailable) {
		t.Fatalf("got %v", err)
	}
	_, err := w.commit(e, ingest.Guard{Key: "without events"})
	w.must(err)
	log.backlog.Store(0)
	w.add(e, tag("a", 10))
	w.equal(counts(w.top(e, trending.Query{})), map[string]int64{"a": 10})
	w.equal([]int64{e.Stats().Events, e.Stats().Refused}, []int64{1, 1})
}

func TestCloseDrains(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	e := w.engine(trending.Options{})
	w.add(e, tag("a", 1))
	w.must(e.Close(w.ctx))
	if err := e.Add(w.ctx, tag("a", 1)); !errors.Is(err, trending.ErrUnavailable) {
		t.Fatalf("a closed engine gave %v", err)
	}
	w.equal(counts(w.top(w.engine(trending.Options{}), trending.Query{})), map[string]int64{"a": 1})
}

func TestATransactionTakesMoreThanOneRecordHolds(t *testing.T) {
	w := sqliteWorld(t)
	e := w.engine(trending.Options{})
	var events []trending.Event
	for i := range 3000 {
		long := trending.Event{Category: "tweet:link", Item: fmt.Sprint(i, strings.Repeat("x", 2000))}
		events = append(events, long, trending.Event{Category: "tweet:link", Item: "each time"})
	}
	w.addTx(e, events...)
	stats, err := sqldb.Column[int](w.ctx, w.db.Read, `SELECT sum(next_pos) FROM tl_log_partitions`)
	w.must(err)
	w.equal(stats, []int{2})
	w.equal(counts(w.top(e, trending.Query{Category: "tweet:link", K: 1})), map[string]int64{"each time": 3000})
}
