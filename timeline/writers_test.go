package timeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

// stall publishes a tweet on a new instance, whose transaction calls first and then
// stops. resume lets it go on, and returns what its caller was told.
func (w *world) stall(user string, first func(context.Context, *sql.Tx) error) (instance *world, resume func() error) {
	stalled, resumed, done := make(chan error, 1), make(chan struct{}), make(chan error, 1)
	instance = w.another(Options{Hook: func(ctx context.Context, tx *sql.Tx, _ []Count) error {
		stalled <- first(ctx, tx)
		<-resumed
		return nil
	}})
	go func() {
		_, _, err := instance.Publish(w.ctx, Draft{UserID: user, Text: "#stalled"})
		done <- err
	}()
	resume = sync.OnceValue(func() error {
		close(resumed)
		return <-done
	})
	w.t.Cleanup(func() { _ = resume() })
	w.must(<-stalled)
	return instance, resume
}

// awaitBlockedWrite returns once a transaction on PostgreSQL waits for a row that another has locked.
func (w *world) awaitBlockedWrite() {
	w.t.Helper()
	testserver.Eventually(w.t, func() error {
		if w.number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`) == 0 {
			return errors.New("no write is waiting")
		}
		return nil
	})
}

func TestSeveralTransactionsWriteAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{})
	w.follow("cy", "ann", "bob")
	instance, resume := w.stall("ann", func(context.Context, *sql.Tx) error { return nil })
	instance.say("bob", "overtakes")
	page := w.home("cy", Query{})
	w.want(page.Tweets, "overtakes")
	w.must(resume())
	w.want(w.all(w.Home, "cy", Query{SinceID: page.PollID}), "#stalled") // Its id is the lower one.
}

func TestInstanceFrozenInALargeResultIsEvicted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{patience: 1})
	_, resume := w.stall("ann", func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.QueryContext(ctx, `SELECT repeat('x', 100000) FROM generate_series(1, 100000)`) //nolint:rowserrcheck,sqlclosecheck // Nobody reads it.
		return err
	})
	w.say("ann", "goes on")
	w.refused(resume(), ErrUnavailable)
	w.wantHome("ann", "goes on")
}

func TestEvictionEndsEveryTransactionOfTheFrozenInstance(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{patience: 1})
	entered, second := make(chan error, 2), make(chan error, 1)
	instance, resume := w.stall("ann", func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`)
		entered <- err
		return err
	})
	go func() {
		_, _, err := instance.Publish(w.ctx, Draft{UserID: "bob", Text: "#blocksnobody"})
		second <- err
	}()
	w.must(errors.Join(<-entered, <-entered))
	w.say("ann", "goes on")
	testserver.Eventually(t, func() error {
		if w.number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SET LOCAL%'`) > 0 {
			return errors.New("a transaction of the frozen instance is still open")
		}
		return nil
	})
	w.refused(resume(), ErrUnavailable)
	w.refused(<-second, ErrUnavailable)
}

func TestTweetsAreStampedByTheDatabase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{})
	w.exec(`CREATE FUNCTION public.statement_timestamp() RETURNS timestamptz LANGUAGE sql AS $$ SELECT '2026-03-19 12:00:01Z'::timestamptz $$`)
	s, err := Open(w.ctx, w.url+"&search_path=public,pg_catalog", w.rdb, Options{}) // Its own clock is months ahead.
	w.must(err)
	defer s.Close()
	tweet, _, err := s.Publish(w.ctx, Draft{UserID: "ann", Text: "now"})
	if w.must(err); tweet.CreatedAt.Unix() != noon.Unix()+1 || w.number(`SELECT max(lag) FROM tl_changes`) != 0 {
		t.Fatalf("the tweet is from %v", tweet.CreatedAt)
	}
	_, _, err = s.Publish(w.ctx, Draft{UserID: "ann", Text: "tomorrow", CreatedAt: noon.AddDate(0, 0, 1)})
	w.refused(err, ErrInvalid)
}

func TestLargeImportGivesWayToOtherWrites(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		rows := make([]TweetRow, 200)
		for i := range rows {
			var text strings.Builder
			for word := range 300 {
				fmt.Fprintf(&text, "w%dx%d ", i, word)
			}
			rows[i] = TweetRow{UserID: "ann", Text: text.String() + "#tag"}
		}
		largest := 0
		w = w.another(Options{Hook: func(_ context.Context, _ *sql.Tx, counts []Count) error {
			largest = max(largest, len(counts))
			return nil
		}})
		if w.wantResult(w.importTweets(rows...), len(rows), 0); largest == 0 || largest > len(rows)/3 {
			w.t.Fatalf("one transaction stored %d of %d long posts", largest, len(rows))
		}
	})
}

// damage counts, for each thing that concurrent transactions must keep true, the rows that break it.
var damage = map[string]string{
	"a user's counts": `SELECT count(*) FROM tl_users u WHERE tweets <> (SELECT count(*) FROM tl_tweets WHERE user_id = u.id AND deleted_at = 0)
		OR following <> (SELECT count(*) FROM tl_relations WHERE user_id = u.id AND kind = 1) OR following > 3
		OR followers <> (SELECT count(*) FROM tl_relations WHERE target_id = u.id AND kind = 1)`,
	"a follow across a block": `SELECT count(*) FROM tl_relations f JOIN tl_relations b ON f.kind = 1 AND b.kind = 3
		AND ((f.user_id = b.user_id AND f.target_id = b.target_id) OR (f.user_id = b.target_id AND f.target_id = b.user_id))`,
	"relations by target":             `SELECT count(*) FROM tl_relations r FULL JOIN tl_relations_by_target t USING (user_id, kind, target_id) WHERE r.kind IS NULL OR t.kind IS NULL`,
	"tweets by author":                `SELECT count(*) FROM (SELECT id FROM tl_tweets WHERE deleted_at = 0) t FULL JOIN tl_user_tweets u ON t.id = u.id WHERE t.id IS NULL OR u.id IS NULL`,
	"retweet counts":                  `SELECT count(*) FROM tl_tweets t WHERE deleted_at = 0 AND retweet_count <> (SELECT count(*) FROM tl_tweets WHERE retweet_of = t.id AND deleted_at = 0)`,
	"a retweet of a deleted tweet":    `SELECT count(*) FROM tl_tweets r JOIN tl_tweets o ON o.id = r.retweet_of WHERE r.deleted_at = 0 AND o.deleted_at <> 0`,
	"two retweets by one user":        `SELECT count(*) FROM (SELECT 1 FROM tl_tweets WHERE deleted_at = 0 AND retweet_of <> 0 GROUP BY retweet_of, user_id HAVING count(*) > 1) twice`,
	"two tweets with one external id": `SELECT count(*) FROM (SELECT 1 FROM tl_tweets WHERE deleted_at = 0 AND external_id <> '' GROUP BY external_id HAVING count(*) > 1) twice`,
	"hashtag counts":                  `SELECT (SELECT CAST(sum(n) AS bigint) FROM tally WHERE item = 'hashtag:tag') - (SELECT count(*) FROM tl_tweets WHERE deleted_at = 0 AND retweet_of = 0)`,
}

func TestInstancesRaceOverTheSameRows(t *testing.T) {
	eachStore(t, Options{Hook: tallyHook, MaxFollows: 3}, func(w *world) {
		w.createTally()
		instances := []*world{w, w.another(Options{Hook: tallyHook, MaxFollows: 3}), w.another(Options{Hook: tallyHook, MaxFollows: 3})}
		w.atOnce(9, func(writer int) error {
			s, rng := instances[writer%len(instances)], rand.New(rand.NewPCG(1, uint64(writer)))
			for range 80 {
				n := rng.IntN(6)
				user, other, external := fmt.Sprint("u", n), fmt.Sprint("u", (n+1+rng.IntN(5))%6), fmt.Sprint(rng.IntN(4))
				var err error
				switch rng.IntN(10) {
				case 0, 1:
					_, _, err = s.Publish(w.ctx, Draft{UserID: user, Text: "#tag", ExternalID: external})
				case 2, 3, 4:
					_, _, err = s.Retweet(w.ctx, user, "ext:"+external, "")
				case 5:
					err = s.Delete(w.ctx, "", "ext:"+external)
				case 6, 7:
					err = s.Follow(w.ctx, user, other)
				case 8:
					err = s.Block(w.ctx, user, other)
				case 9:
					err = errors.Join(s.Unblock(w.ctx, user, other), s.Unblock(w.ctx, other, user))
				}
				if errors.Is(err, ErrUnavailable) { // Other errors are refusals, which a race may well bring.
					return err
				}
			}
			return nil
		})
		for what, text := range damage {
			if n := w.number(text); n != 0 {
				w.t.Errorf("%s: %d wrong", what, n)
			}
		}
	})
}

func TestNothingIsWrittenAfterSQLiteUndoesATransaction(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.SQLiteURL(t), Options{})
	parent := w.say("ann", "parent")
	w.exec(`CREATE TRIGGER full_disk BEFORE INSERT ON tl_tweets BEGIN SELECT RAISE(ROLLBACK, 'the disk is full'); END`)
	_, _, err := w.Publish(w.ctx, Draft{UserID: "bob", Text: "reply", ReplyTo: parent.ID.String()})
	w.refused(err, ErrUnavailable)
	w.wantRows("tl_tweets WHERE reply_count <> 0", 0)
	w.wantRows("tl_dependents", 0)

	w.exec(`DROP TRIGGER full_disk`)
	w.reply("bob", parent, "reply")
	w.wantRows("tl_tweets WHERE reply_count = 1", 1)
}
