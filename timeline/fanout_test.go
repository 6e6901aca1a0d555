package timeline

import (
	"fmt"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/homecache"
)

// cachedFans returns n followers of bob whose timelines are cached.
func (w *world) cachedFans(n int) (fans []string) {
	w.t.Helper()
	for i := range n {
		fans = append(fans, fmt.Sprint("fan", i))
	}
	w.atOnce(n, func(i int) error { return w.Follow(w.ctx, fans[i], "bob") })
	for _, fan := range fans {
		w.warm(fan)
	}
	w.sync()
	return fans
}

func TestWorkersShareTheShards(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	fans := w.cachedFans(40)
	const colleague = "!first" // It sorts before any other name, and so gets the even shards.
	_, err := w.feeds.Cache.Lease(w.ctx, colleague, time.Hour)
	w.must(err)
	w.say("bob", "shared")
	w.another(Options{})
	awaitDelivery := func(due func(shard int) bool) {
		testserver.Eventually(t, func() error {
			for _, fan := range fans {
				if delivered := len(w.cachedIDs(fan)) == 1; delivered != due(homecache.ShardOf(fan)) {
					return fmt.Errorf("delivered to the shard %d: %v", homecache.ShardOf(fan), delivered)
				}
			}
			return nil
		})
	}
	awaitDelivery(func(shard int) bool { return shard%2 == 1 })
	_, err = w.feeds.Cache.Lease(w.ctx, colleague, 0)
	w.must(err)
	awaitDelivery(func(int) bool { return true })
}

func TestFallingBehindTheTailCausesNoStampede(t *testing.T) {
	eachStore(t, Options{NoWorker: true, tailLength: 4}, func(w *world) {
		fans := w.cachedFans(200)
		before := w.Stats().Rebuilds
		want := w.sayMany("bob", "t", 15)
		w.atOnce(len(fans), func(i int) error {
			page, err := w.Home(w.ctx, fans[i], Query{})
			if got := textsOf(page.Tweets); err == nil && fmt.Sprint(got) != fmt.Sprint(want) {
				err = fmt.Errorf("%s got %q", fans[i], got)
			}
			return err
		})
		lagging := w.Stats().Rebuilds
		if int(lagging-before) > len(fans)/2 {
			w.t.Fatalf("%d of %d timelines were rebuilt", lagging-before, len(fans))
		}
		w.sync()
		for _, fan := range fans {
			if cached := w.cachedIDs(fan); len(cached) != len(want) {
				w.t.Fatalf("after catching up from SQL, %s has %v", fan, cached)
			}
			w.wantHome(fan, want...)
		}
		if rebuilt := w.Stats().Rebuilds - lagging; rebuilt > 0 {
			w.t.Fatalf("catching up rebuilt %d timelines", rebuilt)
		}
	})
}

func TestLateFanoutKeepsATweetThatWasErasedAndImportedAgain(t *testing.T) {
	eachStore(t, Options{NoWorker: true}, func(w *world) {
		w.follow("ann", "bob")
		tweet := w.say("bob", "back again")
		w.warm("ann")
		w.sync()
		rows := throughJSON(w, w.ExportTweets(w.ctx))
		w.must(w.Erase(w.ctx, "bob"))
		w.wantResult(w.importTweets(rows...), 1, 0)
		w.follow("ann", "bob")
		w.warm("ann")
		w.sync()
		w.wantCached("ann", tweet)
		w.wantHome("ann", "back again")
	})
}
