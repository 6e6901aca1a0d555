package timeline

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/scripts/lua"
	"github.com/trendline/trendline/timeline/internal/homecache"
)

var deliverScript = redis.NewScript(lua.Source("timeline_deliver"))

// sqliteWorld is for faults of Redis, which do not depend on the database.
func sqliteWorld(t *testing.T, opts Options) *world {
	t.Parallel()
	w := newWorld(t, testserver.SQLiteURL(t), opts)
	w.follow("ann", "bob")
	return w
}

func (w *world) wantCached(user string, tweets ...Tweet) {
	w.t.Helper()
	if got, want := fmt.Sprint(w.cachedIDs(user)), fmt.Sprint(idsOf(tweets)); got != want {
		w.t.Fatalf("Redis holds %s, want %s", got, want)
	}
}

func TestRedisPaused(t *testing.T) {
	w := sqliteWorld(t, Options{})
	w.warm("ann")
	w.server.Signal(syscall.SIGSTOP)
	tweet := w.say("bob", "meanwhile")
	w.wantHome("ann", "meanwhile")
	if w.Stats().RedisUp {
		t.Error("the next read would wait for Redis again")
	}
	w.server.Signal(syscall.SIGCONT)
	w.sync()
	w.wantCached("ann", tweet)
}

func TestRedisOutOfMemory(t *testing.T) {
	w := sqliteWorld(t, Options{})
	w.warm("ann")
	w.must(w.rdb.ConfigSet(w.ctx, "maxmemory", "1").Err())
	tweet := w.say("bob", "no room")
	w.refused(w.Sync(w.ctx), ErrUnavailable)
	w.wantHome("ann", "no room")
	w.wantHome("bob", "no room")
	if w.Stats().PendingChanges == 0 {
		t.Error("the backlog does not show")
	}
	w.must(w.rdb.ConfigSet(w.ctx, "maxmemory", "0").Err())
	w.sync()
	w.wantCached("ann", tweet)
}

func TestRedisEvictingEverything(t *testing.T) {
	w := sqliteWorld(t, Options{})
	w.say("bob", "one")
	w.warm("ann")
	w.must(w.rdb.Do(w.ctx, "config", "set", "maxmemory-policy", "allkeys-random", "maxmemory", "1").Err())
	w.say("bob", "two")
	w.wantHome("ann", "two", "one")
	w.must(w.rdb.ConfigSet(w.ctx, "maxmemory", "0").Err())
	w.warm("ann")
	w.wantHome("ann", "two", "one")
}

func TestLostReplyToADelivery(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	w.warm("ann")
	first := w.say("bob", "loads the script")
	w.sync()
	proxy := testserver.StartProxy(t, w.server.Addr)
	w.rdb = quickClient(t, proxy.Addr)
	w = w.another(Options{NoWorker: true})
	dropped := proxy.DropReplyAfter(func(request []byte) bool { return bytes.Contains(request, []byte(deliverScript.Hash())) })
	second := w.say("bob", "once")
	w.sync()
	<-dropped
	w.wantCached("ann", second, first)
}

func TestRollbackInTheMiddleOfARound(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	w.warm("ann")
	w.must(w.rdb.Save(w.ctx).Err())
	tweet := w.say("bob", "lost with the first batch")
	states, err := w.feeds.Cache.Marks(w.ctx)
	w.must(err)
	state, to := states[0], w.number(`SELECT max(seq) FROM tl_changes`)
	batch := func(previous, step string, edits ...any) int64 {
		keys := []string{w.keys().Shard(state.Shard), w.keys().Timeline("ann")}
		added, err := deliverScript.Run(w.ctx, w.rdb, keys[:1+len(edits)/2], append([]any{state.Generation, state.Mark, to, previous, step, 800, 0, int64(tweet.ID)}, edits...)...).Int64()
		w.must(err)
		return added
	}
	if batch("", "first", 1, tweet.ID.String()) != 1 {
		t.Fatal("the first batch was not applied")
	}
	// A timeline built before the round would miss it.
	if overtaken := w.feeds.Cache.Store(w.ctx, "ann", &homecache.Timeline{Epoch: state.Epoch, Built: state.Mark}); !overtaken && w.feeds.Cache.Up() {
		t.Fatal("a timeline that the round has passed by was stored")
	}
	w.must(w.rdb.Do(w.ctx, "debug", "reload", "nosave").Err())
	if batch("first", "") != -1 {
		t.Fatal("the last batch moved the mark past a lost one")
	}
	w.sync()
	w.wantCached("ann", tweet)
}

func TestAnotherInstanceTakesOverFromADeadOne(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	w.warm("ann")
	// What kill -9 leaves: a committed tweet, and a lease that has yet to expire.
	for _, dead := range []string{"!first", "~last"} { // They sort around any other name.
		_, err := w.feeds.Cache.Lease(w.ctx, dead, 500*time.Millisecond)
		w.must(err)
	}
	tweet := w.say("bob", "last words")
	w.must(w.Close())
	heir := w.another(Options{})
	heir.wantHome("ann", "last words")
	testserver.Eventually(t, func() error {
		if !slices.Contains(w.cachedIDs("ann"), tweet.ID.String()) {
			return errors.New("not delivered")
		}
		return nil
	})
	w.must(heir.Close())
}

func TestCachedTimelineStaysShort(t *testing.T) {
	w := sqliteWorld(t, Options{Length: 10})
	w.warm("ann")
	want := w.sayMany("bob", "t", 30)
	w.sync()
	if n := len(w.cachedIDs("ann")); n != 10 {
		t.Fatalf("%d ids are cached", n)
	}
	if ttl := w.rdb.TTL(w.ctx, w.keys().Timeline("ann")).Val(); ttl <= 0 || len(w.cachedIDs("bob")) != 0 {
		t.Fatalf("the timeline expires in %v, or an unread one was created", ttl)
	}
	w.wantHome("ann", want...)
}

func TestOnMiniredis(t *testing.T) {
	w := sqliteWorld(t, Options{NoWorker: true})
	w.rdb = quickClient(t, miniredis.RunT(t).Addr())
	w = w.another(Options{Length: 3})
	w.warm("ann")
	want := w.sayMany("bob", "t", 6)
	gone := w.say("bob", "gone")
	w.sync()
	w.must(w.Delete(w.ctx, "", gone.ID.String()))
	w.sync()
	w.wantCached("ann", w.home("ann", Query{Limit: 2}).Tweets...)
	w.want(w.all(w.Home, "ann", Query{Limit: 1}), want...)
	w.warm("ann")
}

// proxiedWorld reaches PostgreSQL through a proxy.
func proxiedWorld(t *testing.T) (*world, *testserver.Proxy) {
	t.Parallel()
	address, proxy := testserver.ProxiedPostgres(t)
	return newWorld(t, address, Options{Hook: tallyHook}), proxy
}

func TestLostReplyToACommit(t *testing.T) {
	w, proxy := proxiedWorld(t)
	w.createTally()
	dropped := proxy.DropReplyAfter(func(request []byte) bool { return bytes.Contains(request, []byte("commit\x00")) })
	w.say("ann", "#once") // It succeeds, since the writer asks what became of it.
	<-dropped
	w.wantHome("ann", "#once")
	w.wantTally("hashtag:once", 1)
}

func TestDatabaseDown(t *testing.T) {
	w, proxy := proxiedWorld(t)
	w.say("ann", "before")
	proxy.Cut()
	_, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: "lost"})
	w.refused(err, ErrUnavailable)
	w.refused(w.Follow(w.ctx, "ann", "bob"), ErrUnavailable)
	w.refused(w.Ping(w.ctx), ErrUnavailable)
	proxy.Resume()
	testserver.Eventually(t, func() error {
		_, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: "after", IdempotencyKey: "k"})
		_, readErr := w.UserTweets(w.ctx, "ann", Query{})
		return errors.Join(err, readErr, w.Ping(w.ctx))
	})
	w.wantHome("ann", "after", "before")
}

// backUp copies the tables that a tweet changes, and returns a function that puts them back.
func (w *world) backUp() (restore func()) {
	var statements string
	for _, table := range []string{"tl_changes", "tl_batches", "tl_tweets", "tl_user_tweets", "tl_users", "tl_terms", "tl_consumers"} {
		w.exec(`CREATE TABLE saved_` + table + ` AS SELECT * FROM ` + table)
		statements += `DELETE FROM ` + table + `; INSERT INTO ` + table + ` SELECT * FROM saved_` + table + `; `
	}
	return func() {
		w.must(w.sql.Tx(w.ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(w.ctx, statements)
			return err
		}))
	}
}

func TestDatabaseGoesBackInTime(t *testing.T) {
	for _, restart := range []bool{false, true} {
		t.Run(fmt.Sprint("restart=", restart), func(t *testing.T) {
			eachStore(t, Options{}, func(w *world) {
				w.follow("ann", "bob")
				w.say("bob", "kept")
				w.warm("ann")
				w.sync()
				restore := w.backUp()
				w.sayMany("bob", "lost", 3)
				w.sync()
				pollID := w.home("ann", Query{}).PollID
				if restart { // Then only Redis remembers.
					w.must(w.Close())
				}
				restore()
				if restart {
					w = w.another(Options{})
					w.sync()
				}
				w.wantHome("ann", "kept")
				want := w.sayMany("bob", "new", 4)
				w.wantHome("ann", append(want, "kept")...)
				w.want(w.all(w.Search, "lost0", Query{}))
				w.want(w.all(w.Search, "new0", Query{}), "new0")
				if got := textsOf(w.all(w.Home, "ann", Query{SinceID: pollID})); !strings.HasPrefix(fmt.Sprint(got), "[new3 new2 new1 new0") {
					w.t.Fatalf("the poll gave %q", got)
				}
			})
		})
	}
}

func TestCloseFinishesAcceptedWrites(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		acknowledged := make(chan ID, 64)
		var writers sync.WaitGroup
		for range cap(acknowledged) {
			writers.Go(func() {
				if tweet, _, err := w.Publish(w.ctx, Draft{UserID: "ann", Text: "x"}); err == nil {
					acknowledged <- tweet.ID
				} else if !errors.Is(err, ErrUnavailable) {
					w.t.Error(err)
				}
			})
		}
		<-acknowledged
		w.must(w.Close())
		writers.Wait()
		_, err := w.Home(w.ctx, "ann", Query{})
		w.refused(err, ErrUnavailable)
		next := w.another(Options{})
		if stored := len(next.all(next.Home, "ann", Query{})); stored != 1+len(acknowledged) {
			w.t.Fatalf("%d tweets were acknowledged, and %d stored", 1+len(acknowledged), stored)
		}
	})
}
