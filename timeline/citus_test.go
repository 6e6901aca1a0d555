//go:build citus

package timeline

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
)

// answers waits until a read that needs every worker succeeds on all of an instance's connections.
func (w *world) answers() {
	w.t.Helper()
	for range 3 {
		testserver.Eventually(w.t, func() error {
			return w.Follow(w.ctx, "probe", fmt.Sprint("probe", rand.Int()))
		})
		w.sync()
	}
}

func TestCitusTally(t *testing.T) { playTally(t, testserver.StartCitus(t).NewDatabase(t)) }

func TestCitusWithAWorkerKilled(t *testing.T) {
	cluster := testserver.StartCitus(t)
	opts := Options{CelebrityThreshold: 5, Length: 4, Hook: tallyHook}
	w := newWorld(t, cluster.NewDatabase(t), opts)
	if tables := w.column(`SELECT logicalrelid::text FROM pg_dist_partition`); !slices.Contains(tables, "tl_tweets") {
		t.Fatalf("only %v are distributed", tables)
	}
	w.createTally()
	tr, rng := newTrial(w, opts), rand.New(rand.NewPCG(1, 1))
	for _, worker := range cluster.Workers {
		tr.oneAtATime(rng, 20)
		tr.allAtOnce(rng, 4, 10)
		worker.Kill()
		_, _, err := w.Publish(w.ctx, Draft{UserID: member(0), Text: "never stored #tag"})
		w.refused(err, ErrUnavailable)
		worker.Restart(t)
		for _, instance := range tr.instances {
			instance.answers()
		}
		tr.checkEverything(rng)
	}
	tr.checkWatchers()
}

// The worker dies after the coordinator has committed, and before it hears so.
func TestCitusWithACommitInDoubt(t *testing.T) {
	cluster := testserver.StartCitus(t, "citus.recover_2pc_interval=-1")
	proxy := testserver.StartProxy(t, cluster.Addrs[0])
	cluster.Addrs[0] = proxy.Addr
	w := newWorld(t, cluster.NewDatabase(t), Options{})
	w.follow("bob", "ada")
	w.warm("bob")
	rows, want := make([]TweetRow, 40), make([]string, 40) // enough to be on every shard
	for i := range rows {
		rows[i], want[i] = TweetRow{UserID: "ada", Text: fmt.Sprint("doubt ", 100+i)}, fmt.Sprint("doubt ", 100+i)
	}
	proxy.DropReplyAfter(func(request []byte) bool {
		if !bytes.Contains(request, []byte("COMMIT PREPARED")) {
			return false
		}
		cluster.Workers[0].Kill()
		return true
	})
	_, err := w.ImportTweets(w.ctx, rows, false)
	w.must(err)
	_, err = w.Home(w.ctx, "bob", Query{})
	w.refused(err, ErrUnavailable)
	w.refused(w.Ping(w.ctx), ErrUnavailable)

	cluster.Workers[0].Restart(t)
	testserver.Eventually(t, func() error { return w.Ping(w.ctx) })
	for subject, list := range map[string]lister{"bob": w.Home, "doubt": w.Search} {
		var tweets []Tweet
		testserver.Eventually(t, func() (err error) {
			tweets, _, err = pageThrough(w.ctx, list, subject, Query{Limit: 200})
			return err
		})
		if got := slices.Sorted(slices.Values(textsOf(tweets))); !slices.Equal(got, want) {
			t.Errorf("%s gave %d of the %d tweets", subject, len(got), len(want))
		}
	}
}

func TestCitusTakesAnExistingDatabase(t *testing.T) {
	cluster := testserver.StartCitus(t)
	opts := Options{CelebrityThreshold: 5, Length: 4, Hook: tallyHook}
	w := newWorld(t, cluster.Coordinator.NewDatabase(t), opts)
	w.createTally()
	tr, rng := newTrial(w, opts), rand.New(rand.NewPCG(2, 1))
	tr.oneAtATime(rng, 60)
	w.sync()
	w.must(tr.instances[1].Close())
	if err := w.sql.Distribute(w.ctx); err == nil {
		t.Fatal("a database without workers was distributed")
	}
	cluster.Join(t, w.url)
	for range 2 {
		w.must(w.sql.Distribute(w.ctx))
	}
	w.refused(w.Ping(w.ctx), ErrUnavailable) // It was left running.
	w.must(w.Close())
	tr.world = w.another(opts)
	tr.instances = [2]*world{tr.world, w.another(opts)}
	w.must(w.rdb.FlushAll(w.ctx).Err())
	tr.checkEverything(rng)
	tr.oneAtATime(rng, 20)
	tr.checkEverything(rng)
	if size := w.column(`SELECT pg_relation_size('tl_tweets')::text`); size[0] != "0" {
		t.Errorf("the coordinator keeps %s bytes of tweets", size[0])
	}
}

func TestCitusSnapshotIsOfOneMoment(t *testing.T) {
	w := newWorld(t, testserver.StartCitus(t).NewDatabase(t), Options{})
	w.sayMany("ada", "before", 10)
	writer, err := w.sql.Write.BeginTx(w.ctx, nil)
	w.must(err)
	_, err = writer.ExecContext(w.ctx, `UPDATE tl_users SET id = id; UPDATE tl_tweets SET uncounted = 1`)
	w.must(err)
	var uncounted, stored int
	var snapshot errgroup.Group
	snapshot.Go(func() error {
		return w.sql.SnapshotAll(w.ctx, func(tx *sql.Tx) error {
			if _, err := w.ImportTweets(w.ctx, slices.Repeat([]TweetRow{{UserID: "bob", Text: "after"}}, 20), false); err != nil {
				return err
			}
			return tx.QueryRowContext(w.ctx, `SELECT sum(uncounted), count(*) FROM tl_tweets`).Scan(&uncounted, &stored)
		})
	})
	testserver.Eventually(t, func() error {
		return w.sql.Read.QueryRowContext(w.ctx, `SELECT true FROM pg_locks WHERE relation = 'tl_users'::regclass AND NOT granted`).Scan(new(bool))
	})
	w.must(writer.Commit())
	if w.must(snapshot.Wait()); uncounted != 10 || stored != 10 {
		t.Errorf("the snapshot has %d tweets, %d of them as the writer left them; want 10 of 10", stored, uncounted)
	}
}

func TestCitusPreparesAWriteToOneShard(t *testing.T) {
	cluster := testserver.StartCitus(t, "citus.recover_2pc_interval=-1")
	w := newWorld(t, cluster.NewDatabase(t), Options{NoWorker: true})
	tweet := w.say("ada", "before")
	const prepared = `SELECT count(*) FROM pg_dist_transaction`
	before := w.number(prepared)
	_, err := w.Edit(w.ctx, tweet.ID.String(), Edit{Text: new("after")})
	if w.must(err); w.number(prepared) == before {
		t.Error("the edit was committed in one phase")
	}
	cluster.Workers[0].Kill()
	w.refused(w.Ping(w.ctx), ErrUnavailable)
}

func TestCitusSiftsTheHomeOfAReaderWhoFollowsMany(t *testing.T) {
	w := newWorld(t, testserver.StartCitus(t).NewDatabase(t), Options{Length: 4})
	follows := make([]RelationRow, 300)
	for i := range follows {
		follows[i] = RelationRow{"ada", member(i)}
	}
	_, err := w.ImportRelations(w.ctx, Follows, follows, false)
	w.must(err)
	w.must(w.Mute(w.ctx, "ada", "muted"))
	w.reply(member(1), w.say(member(0), "first"), "heard")
	strange := w.say("stranger", "strange")
	for i := range 12 {
		w.reply(member(i), strange, "unheard")
		w.retweet(member(i), w.say("muted", "noise"))
	}
	w.say(member(299), "last")
	w.want(w.all(w.Home, "ada", Query{Limit: 2}), "last", "heard", "first")
}

// A read that reached any other shard would wait for its lock until the deadline.
func TestCitusReadsByKeyReachOneShard(t *testing.T) {
	cluster := testserver.StartCitus(t, "citus.shard_count=16", "citus.enable_manual_changes_to_shards=on", "citus.override_table_visibility=off")
	w := newWorld(t, cluster.NewDatabase(t), Options{})
	w.follow("ada", "bob")
	w.follow("bob", "ada")
	tweet := w.say("ada", "hello")
	w.must(w.Like(w.ctx, "ada", tweet.ID.String(), ""))
	w.sync()
	cold := w.another(Options{})
	cold.sync()
	for _, worker := range cluster.Workers {
		_, port, _ := strings.Cut(worker.Addr, ":")
		others := w.column(`SELECT shard_name FROM citus_shards WHERE citus_table_type = 'distributed' AND table_name <> 'tl_anchors'::regclass AND nodeport = ` + port + `
			AND shardid <> get_shard_id_for_distribution_column(table_name, CASE (SELECT atttypid FROM pg_attribute WHERE attrelid = table_name AND attnum = 1)
				WHEN 'text'::regtype THEN 'ada' ELSE '` + tweet.ID.String() + `' END)`)
		conn, err := pgx.Connect(w.ctx, worker.URL(w.url))
		w.must(err)
		defer conn.Close(w.ctx)
		_, err = conn.Exec(w.ctx, `BEGIN; LOCK `+strings.Join(others, ", "))
		w.must(err)
	}
	ctx, cancel := context.WithTimeout(w.ctx, time.Minute)
	defer cancel()
	_, err := cold.Get(ctx, tweet.ID.String())
	w.must(err)
	for _, list := range []lister{cold.UserTweets, cold.Likes} {
		page, err := list(ctx, "ada", Query{})
		w.must(err)
		w.want(page.Tweets, "hello")
	}
	for _, rel := range []Relation{Follows, Followers} {
		_, err := cold.List(ctx, rel, "ada", Query{})
		w.must(err)
	}
}
