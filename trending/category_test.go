package trending_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

var byCountry = trending.CategoryChange{Scopes: [][]string{{"country"}}}

func sale(item, fields string) trending.Event {
	return trending.Event{Category: "shop", Item: item, Fields: fields}
}

func (w *world) declare(e *engine, change trending.CategoryChange) {
	w.Helper()
	_, err := e.SetCategory(w.ctx, "shop", change)
	w.must(err)
}

// eachRegistry runs a test on both databases, and on Redis alone.
func eachRegistry(t *testing.T, test func(w *world)) {
	t.Run("redis", func(t *testing.T) { test(newWorld(t, "")) })
	eachStore(t, test)
}

func TestAnotherEngineCountsByANewCategorysScopesAtOnce(t *testing.T) {
	eachRegistry(t, func(w *world) {
		a, b := w.engine(trending.Options{}), w.engine(trending.Options{})
		w.sync(b)
		w.declare(a, byCountry)
		inChile := trending.Scope(map[string]string{"country": "Chile é"})
		w.add(b, sale("hat", inChile), sale("hat", "size=9&country=Chile%20%c3%a9"), sale("boot", inChile), sale("boot", "size=9"))
		w.must(b.Retract(w.ctx, sale("boot", inChile)))
		w.sync(b)
		w.equal(counts(w.top(a, trending.Query{Category: "shop", Scope: inChile})), map[string]int64{"hat": 2})
		w.equal(counts(w.top(a, trending.Query{Category: "shop"})), map[string]int64{"hat": 2, "boot": 1})
		w.equal(errors.Is(b.Add(w.ctx, sale("hat", "country=%zz")), trending.ErrInvalid), true)
	})
}

func TestAnIdleEngineLearnsOfChangedSettings(t *testing.T) {
	eachRegistry(t, func(w *world) {
		a, b := w.engine(trending.Options{}), w.engine(trending.Options{})
		w.add(b, sale("hat", ""))
		w.declare(a, trending.CategoryChange{Public: new(false)})
		testserver.Eventually(w, func() error {
			if private, err := b.in.Private(w.ctx, "shop"); !private {
				return fmt.Errorf("the category is still public: %w", err)
			}
			return nil
		})
	})
}

func TestEnginesShareTheLimitOnScopes(t *testing.T) {
	eachRegistry(t, func(w *world) {
		const limit, countries = 20, 30
		engines := []*engine{w.engine(trending.Options{MaxScopes: limit}), w.engine(trending.Options{MaxScopes: limit})}
		w.declare(engines[0], byCountry)
		var senders sync.WaitGroup
		for i, e := range engines {
			senders.Go(func() {
				for n := range countries {
					if err := e.Add(w.ctx, sale("hat", fmt.Sprint("country=", (n+i*countries/2)%countries))); err != nil {
						w.Error(err)
					}
				}
			})
			if w.db == nil { // Only a database holds the limit against callers at the same moment.
				senders.Wait()
			}
		}
		senders.Wait()
		w.sync(engines[1])
		w.equal(counts(w.top(engines[0], trending.Query{Category: "shop"})), map[string]int64{"hat": 2 * countries})
		byCount := map[int64]int{}
		for n := range countries {
			byCount[counts(w.whole(engines[0], trending.Query{Category: "shop", Scope: fmt.Sprint("country=", n)}))["hat"]]++
		}
		w.equal(byCount, map[int64]int{2: limit, 0: countries - limit})
		w.equal(engines[0].Stats().Unscoped+engines[1].Stats().Unscoped, int64(2*(countries-limit)))
	})
}

func TestARemovedCategoryIsGoneFromTheRegistry(t *testing.T) {
	eachRegistry(t, func(w *world) {
		e := w.engine(trending.Options{MaxCategories: 1, MaxScopes: 1})
		w.declare(e, byCountry)
		w.add(e, sale("hat", "country=DE"))
		w.sync(e)
		w.must(e.RemoveCategory(w.ctx, "shop"))
		_, err := e.Category(w.ctx, "shop")
		w.equal(errors.Is(err, trending.ErrNotFound), true)
		_, err = e.SetCategory(w.ctx, "other", trending.CategoryChange{})
		w.must(err)
		w.must(e.RemoveCategory(w.ctx, "other"))

		w.declare(e, byCountry)
		w.add(e, sale("hat", "country=FR"))
		w.equal(e.Stats().Unscoped, int64(0))
	})
}

func TestARemovalMarksEveryPartitionAndALaterEventStartsAfresh(t *testing.T) {
	eachStore(t, func(w *world) {
		a, b := w.engine(trending.Options{}), w.engine(trending.Options{})
		w.declare(a, byCountry)
		w.add(b, sale("hat", "country=DE"))
		w.must(a.RemoveCategory(w.ctx, "shop"))
		w.add(b, sale("boot", "")) // Most likely before b has polled.
		c, err := a.Category(w.ctx, "shop")
		w.must(err)
		w.equal(c, trending.Category{Name: "shop", Scopes: [][]string{}, Public: true})

		stored, err := sqldb.Column[string](w.ctx, w.db.Read, `SELECT marks FROM tl_removed_categories WHERE name = 'shop'`)
		w.must(err)
		marks := record.ParsePositions(stored[0])
		w.equal(len(marks), 4)
		for partition, after := range marks {
			records, err := a.in.Log.Read(w.ctx, partition, after-1, after)
			w.must(err)
			removed, _ := record.Removed(records[0])
			w.equal(removed, "shop")
		}
	})
}

func TestAScopeKeepsItsPlaceBehindManyNewOnes(t *testing.T) {
	eachRegistry(t, func(w *world) {
		first, second := w.engine(trending.Options{MaxScopes: 2}), w.engine(trending.Options{MaxScopes: 2})
		w.declare(first, byCountry)
		w.add(first, sale("hat", germany))
		w.sync(first)
		w.add(second, sale("hat", "country=FR"), sale("hat", "country=IT"), sale("hat", "country=ES"), sale("hat", germany))
		w.equal(counts(w.top(second, trending.Query{Category: "shop", Scope: germany})), map[string]int64{"hat": 2})
		w.equal(second.Stats().Unscoped, int64(2))
	})
}

func TestEngineWithoutLogKeepsSettingsOfTweetCategories(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	e := w.engine(trending.Options{})

	const link = "https://example.com/a"
	w.must(e.Block(w.ctx, record.Link, link))
	blocked, err := e.Blocked(w.ctx, record.Link)
	w.must(err)
	w.equal(blocked, []string{link})

	phrases, err := e.SetCategory(w.ctx, record.Phrase, byCountry)
	w.must(err)
	w.equal(phrases, trending.Category{Name: record.Phrase, Scopes: byCountry.Scopes, Public: false})
}
