package timeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/homecache"
)

var noon = time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)

// world is a Service with a database, a Redis and a clock of its own.
type world struct {
	*Service
	t      *testing.T
	ctx    context.Context
	url    string
	server *testserver.Redis
	rdb    redis.UniversalClient
	clock  *testserver.Clock
	// sql is the test's own way into the database.
	sql *sqldb.DB
}

// eachStore runs a test on both databases.
func eachStore(t *testing.T, opts Options, test func(w *world)) {
	t.Parallel()
	testserver.EachStore(t, func(t *testing.T, url string) { test(newWorld(t, url, opts)) })
}

func newWorld(t *testing.T, url string, opts Options) *world {
	w := &world{t: t, ctx: t.Context(), url: url, server: testserver.StartRedis(t), clock: testserver.NewClock(noon)}
	w.rdb = quickClient(t, w.server.Addr)
	return w.another(opts)
}

// quickClient fails at once when its server is down, and recovers at once.
func quickClient(t *testing.T, addr string) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: addr, ContextTimeoutEnabled: true, DialerRetries: 1,
		DialerRetryTimeout: time.Millisecond, MinRetryBackoff: -1, MaxRetryBackoff: -1, PoolSize: 1000})
	t.Cleanup(func() { _ = rdb.Close() })
	return rdb
}

// another opens one more instance on the same servers.
func (w *world) another(opts Options) *world {
	w.t.Helper()
	if opts.Now == nil {
		opts.Now = w.clock.Now
	}
	other := *w
	var err error
	other.Service, err = Open(w.ctx, w.url, w.rdb, opts)
	w.must(err)
	w.t.Cleanup(func() { _ = other.Close() })
	if other.sql == nil {
		other.sql, err = sqldb.Open(w.ctx, w.url)
		w.must(err)
		w.t.Cleanup(func() { _ = other.sql.Close() })
	}
	return &other
}

func (w *world) must(err error) {
	w.t.Helper()
	testserver.Must(w.t, err)
}

func (w *world) refused(err, kind error) {
	w.t.Helper()
	if !errors.Is(err, kind) {
		w.t.Fatalf("got the error %v, want one of the kind %v", err, kind)
	}
}

func (w *world) publish(d Draft) Tweet {
	w.t.Helper()
	tweet, _, err := w.Publish(w.ctx, d)
	w.must(err)
	return tweet
}

func (w *world) say(user, text string) Tweet {
	w.t.Helper()
	return w.publish(Draft{UserID: user, Text: text})
}

func (w *world) retweet(user string, of Tweet) Tweet {
	w.t.Helper()
	tweet, _, err := w.Retweet(w.ctx, user, of.ID.String(), "")
	w.must(err)
	return tweet
}

// sayMany publishes n tweets, and returns their texts, newest first.
func (w *world) sayMany(user, prefix string, n int) []string {
	w.t.Helper()
	texts := make([]string, n)
	for i := range n {
		texts[n-1-i] = w.say(user, fmt.Sprint(prefix, i)).Text
	}
	return texts
}

func (w *world) follow(user string, targets ...string) {
	w.t.Helper()
	for _, target := range targets {
		w.must(w.Follow(w.ctx, user, target))
	}
}

// sync waits until Redis is back and holds every change.
func (w *world) sync() {
	w.t.Helper()
	testserver.Eventually(w.t, func() error { return w.Sync(w.ctx) })
}

func (w *world) home(user string, q Query) Page {
	w.t.Helper()
	page, err := w.Home(w.ctx, user, q)
	w.must(err)
	return page
}

// warm reads a user's home until it is served without SQL. A slow machine may
// make an instance give up on Redis for a moment, hence the loop.
func (w *world) warm(user string) {
	w.t.Helper()
	testserver.Eventually(w.t, func() error {
		hits := w.Stats().CacheHits
		if w.home(user, Query{Limit: 1}); w.Stats().CacheHits == hits {
			return errors.New("the timeline is not cached")
		}
		return nil
	})
}

func (w *world) keys() homecache.Keys { return w.feeds.Cache.Keys }

// cachedIDs returns what Redis holds for a user, without the floor and the header.
func (w *world) cachedIDs(user string) []string {
	w.t.Helper()
	ids, err := w.rdb.LRange(w.ctx, w.keys().Timeline(user), 2, -1).Result()
	w.must(err)
	slices.Reverse(ids)
	return ids
}

type lister func(context.Context, string, Query) (Page, error)

// pageThrough reads a list to its end, and checks that every page but the last is full.
func pageThrough(ctx context.Context, list lister, subject string, q Query) (tweets []Tweet, pollID string, err error) {
	limit, _ := q.inner().Size()
	for {
		page, err := list(ctx, subject, q)
		if err != nil {
			return nil, "", err
		}
		if (page.NextCursor != "" && len(page.Tweets) != limit) || (q.Cursor != "" && len(page.Tweets) == 0) {
			return nil, "", fmt.Errorf("a page of %d tweets, with the limit %d and the cursor %q: %w", len(page.Tweets), limit, page.NextCursor, errShortPage)
		}
		if tweets = append(tweets, page.Tweets...); page.NextCursor == "" {
			return tweets, page.PollID, nil
		}
		q.Cursor = page.NextCursor
	}
}

var errShortPage = errors.New("the page is short")

func (w *world) all(list lister, subject string, q Query) []Tweet {
	w.t.Helper()
	tweets, _, err := pageThrough(w.ctx, list, subject, q)
	w.must(err)
	return tweets
}

// textsOf shows a retweet as "RT " and its original's text.
func textsOf(tweets []Tweet) []string {
	texts := make([]string, len(tweets))
	for i, t := range tweets {
		if texts[i] = t.Text; t.RetweetOf != nil {
			texts[i] = "RT " + t.RetweetOf.Text
		}
	}
	return texts
}

func idsOf(tweets []Tweet) []ID {
	ids := make([]ID, len(tweets))
	for i, t := range tweets {
		ids[i] = t.ID
	}
	return ids
}

func (w *world) want(tweets []Tweet, texts ...string) {
	w.t.Helper()
	if got := textsOf(tweets); !slices.Equal(got, texts) {
		w.t.Fatalf("got %q, want %q", got, texts)
	}
}

func (w *world) wantHome(user string, texts ...string) {
	w.t.Helper()
	w.want(w.all(w.Home, user, Query{}), texts...)
}

func (w *world) number(text string, args ...any) (n int64) {
	w.t.Helper()
	w.must(w.sql.Read.QueryRowContext(w.ctx, text, args...).Scan(&n))
	return n
}

func (w *world) exec(text string, args ...any) {
	w.t.Helper()
	_, err := w.sql.Write.ExecContext(w.ctx, text, args...)
	w.must(err)
}

// column returns the values of a query for one column.
func (w *world) column(text string) (values []string) {
	w.t.Helper()
	w.must(sqldb.Each(w.ctx, w.sql.Read, func(rows *sql.Rows) error {
		values = append(values, "")
		return rows.Scan(&values[len(values)-1])
	}, text))
	return values
}

// tallyHook is a Hook that keeps its counts in a table of the same transaction.
func tallyHook(ctx context.Context, tx *sql.Tx, counts []Count) error {
	for _, c := range counts {
		_, err := tx.ExecContext(ctx, `INSERT INTO tally VALUES ($1, $2, $3)`, c.Category+":"+c.Item, c.Time.UnixMilli(), c.N)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *world) createTally() {
	w.t.Helper()
	w.exec(`CREATE TABLE tally (item text, at bigint, n bigint)`)
}

func (w *world) wantTally(item string, want int64) {
	w.t.Helper()
	if got := w.number(`SELECT CAST(coalesce(sum(n), 0) AS bigint) FROM tally WHERE item = $1`, item); got != want {
		w.t.Fatalf("%s is counted %d times, want %d", item, got, want)
	}
}
