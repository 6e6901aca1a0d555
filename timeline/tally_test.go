package timeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/snowflake"
)

// tallied has a Tally that keeps its counts in the table of tallyHook, each under its scope and its minute.
// A tweet's scope is its metadata. While failing is set, the Tally fails after it has written.
func tallied(failing *atomic.Bool) Options {
	return Options{
		Scopes: func(_ context.Context, _ *sql.Tx, _ string, metadata []string) ([]string, error) {
			return metadata, nil
		},
		Tally: func(ctx context.Context, tx *sql.Tx, counts iter.Seq[Count]) error {
			var rows []Count
			for c := range counts {
				c.Item, c.Time = c.Item+c.Scopes, c.Time.Truncate(time.Minute)
				rows = append(rows, c)
			}
			if err := tallyHook(ctx, tx, rows); err != nil || !failing.Load() {
				return err
			}
			return errors.New("the test fails this batch")
		},
	}
}

// wantTallied compares the Tally's counts with those of the stored tweets and likes. A text is a word and a link.
func (w *world) wantTallied() {
	w.t.Helper()
	w.sync()
	counts := map[string]int{}
	add := func(item string, id int64) {
		counts[fmt.Sprint(item, " ", snowflake.Time(id).Truncate(time.Minute).UnixMilli())]++
	}
	const public = ` deleted_at = 0 AND uncounted = 0 AND retweet_of = 0`
	scopes := map[int64]string{}
	for _, row := range w.column(`SELECT id || ' ' || text || ' ' || metadata FROM tl_tweets WHERE` + public) {
		var id int64
		var word, link, scope string
		_, _ = fmt.Sscan(row, &id, &word, &link, &scope) // The scope may be absent.
		add("tweet:link:"+link+scope, id)
		if scopes[id] = scope; w.clock.Now().Sub(snowflake.Time(id)) < phrase.Life {
			add("tweet:phrase:"+word+scope, id)
		}
	}
	for _, row := range w.column(`SELECT tweet_id || ' ' || stamp FROM tl_marks WHERE kind = 1`) {
		var id, stamp int64
		_, err := fmt.Sscan(row, &id, &stamp)
		w.must(err)
		if scope, counted := scopes[id]; counted {
			add(fmt.Sprint("tweet:like:", id, scope), stamp)
		}
	}
	var want []string
	for key, n := range counts {
		want = append(want, fmt.Sprint(key, " ", n))
	}
	got := w.column(`SELECT item || ' ' || at || ' ' || sum(n) FROM tally GROUP BY item, at HAVING sum(n) <> 0`)
	w.wantStrings(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))...)
}

// playTally makes random changes through two instances, and holds the Tally to what is stored.
func playTally(t *testing.T, url string) {
	var failing atomic.Bool
	w := newWorld(t, url, tallied(&failing))
	w.createTally()
	instances, random := []*world{w, w.another(tallied(&failing))}, rand.New(rand.NewPCG(1, 2))
	user := func() string { return fmt.Sprint("user", random.IntN(5)) }
	text := func() string { return fmt.Sprint("word", random.IntN(4), " https://example.com/", random.IntN(4)) }
	metadata := func() []byte { return []byte([]string{`{}`, `{"a":1}`, `{"a":2}`}[random.IntN(3)]) }
	earlier := func() time.Time { return w.clock.Now().Add(-time.Duration(random.IntN(3)) * 5 * 24 * time.Hour) }
	refs := []string{w.say(user(), text()).ID.String()}
	for step := 1; step <= 240; step++ {
		w.clock.Advance(20 * time.Second)
		s, ref := instances[step%2], refs[max(0, len(refs)-1-random.IntN(8))]
		var err error
		switch n := random.IntN(40); {
		case n < 7:
			var tweet Tweet
			tweet, _, err = s.Publish(w.ctx, Draft{UserID: user(), Text: text(), Metadata: metadata(), Visibility: []Visibility{Public, Public, FollowersOnly}[random.IntN(3)]})
			refs = append(refs, tweet.ID.String())
		case n < 10:
			_, err = s.ImportTweets(w.ctx, []TweetRow{{UserID: user(), Text: text(), Metadata: metadata(), CreatedAt: earlier(), ExternalID: fmt.Sprint(step)}}, false)
			refs = append(refs, fmt.Sprint("ext:", step))
		case n < 22:
			err = s.Like(w.ctx, user(), ref, "")
		case n < 24:
			_, err = s.ImportLikes(w.ctx, []MarkRow{{UserID: user(), Tweet: ref, CreatedAt: earlier()}}, false)
		case n < 29:
			err = s.Unlike(w.ctx, user(), ref)
		case n < 33:
			_, err = s.Edit(w.ctx, ref, Edit{Text: new(text()), Metadata: metadata()})
		case n < 35:
			err = s.Delete(w.ctx, "", ref)
		case n < 39:
			_, err = s.SetProfile(w.ctx, user(), ProfileChange{Protected: new(random.IntN(3) == 0)})
		default:
			err = s.Erase(w.ctx, user())
		}
		if !errors.Is(err, ErrNotFound) {
			w.must(err)
		}
		if step%12 == 0 {
			failing.Store(true)
			_ = s.Sync(w.ctx) // It fails if there is anything to count.
			failing.Store(false)
			w.wantTallied()
		}
	}
	for i := range 5 {
		w.must(w.Erase(w.ctx, fmt.Sprint("user", i)))
	}
	for _, table := range []string{"tl_tallies", "tl_tallies_by_scope", "tl_like_minutes"} {
		w.wantRows(table, 0)
	}
}

func TestTallyCountsEachThingOnce(t *testing.T) {
	t.Parallel()
	testserver.EachStore(t, playTally)
}

func TestTextsAreKeptForPhrasesForUnderEightDays(t *testing.T) {
	eachStore(t, tallied(new(atomic.Bool)), func(w *world) {
		w.createTally()
		w.publish(Draft{UserID: "ada", Text: "quartz example.com", Metadata: []byte(`{"a":1}`)})
		w.sync()
		for i, later := range []time.Duration{7 * 24 * time.Hour, 13 * time.Hour} {
			kept := 1 - i
			w.clock.Advance(later)
			w.must(w.tally.Sweep(w.ctx, w.clock.Now()))
			w.wantRows("tl_tallies WHERE source LIKE '%quartz%'", kept)
			w.wantRows("tl_tallies_by_scope", kept)
		}
		w.wantRows("tl_tallies", 1)
	})
}

func TestAServiceWithoutATallyLeavesTheLogToOneWithIt(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		w.createTally()
		w.say("ada", "before")
		w.sync()
		w.wantRows("tl_consumers WHERE name = 'tally'", 0) // Or the log would be kept for ever.
		opts := tallied(new(atomic.Bool))
		opts.NoWorker = true
		counting := w.another(opts)
		counting.sync()
		w.say("ada", "after")
		w.sync()
		counting.sync()
		w.wantStrings(w.column(`SELECT item FROM tally`), "tweet:phrase:after")
	})
}

func TestASampleIsEvenAndPublic(t *testing.T) {
	opts := tallied(new(atomic.Bool))
	opts.Tally = func(context.Context, *sql.Tx, iter.Seq[Count]) error { return nil }
	eachStore(t, opts, func(w *world) {
		var rows []TweetRow
		for i := range 400 {
			rows = append(rows, TweetRow{UserID: "ada", Text: fmt.Sprint("half", i/200), CreatedAt: noon.Add(time.Duration(i-400) * time.Second), Key: fmt.Sprint(i)})
		}
		rows[0].Metadata, rows[1].Visibility = []byte(`{"a":1}`), FollowersOnly
		_, err := w.ImportTweets(w.ctx, rows, false)
		w.must(err)
		w.sync()
		sample := func(scope string, n int) (texts string) {
			excerpts, err := w.Sample(w.ctx, scope, noon.Add(-time.Hour), noon, n)
			w.must(err)
			for _, e := range excerpts {
				texts += e.Text
			}
			return texts
		}
		all, some := sample("", 1000), sample("", 100)
		if early := strings.Count(some, "half0"); strings.Count(all, "half") != 399 || strings.Count(some, "half") != 100 || early < 30 || early > 70 || sample(`{"a":1}`, 10) != "half0" {
			w.t.Errorf("the sample has %d of all tweets, and %d of 100 from the first half", strings.Count(all, "half"), early)
		}
	})
}
