package timeline

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/write"
)

// sumTally is tallyHook with one row for each item of a transaction.
func sumTally(ctx context.Context, tx *sql.Tx, counts []Count) error {
	sums := map[Count]int64{}
	for _, c := range counts {
		sums[Count{Category: c.Category, Item: c.Item}] += c.N
	}
	counts = nil
	for c, n := range sums {
		c.N = n
		counts = append(counts, c)
	}
	return tallyHook(ctx, tx, counts)
}

// interrupt starts a job on an instance of its own, which is closed after the job's first step.
func (w *world) interrupt(start func(*Service) error) {
	w.t.Helper()
	var steps atomic.Int64
	first := w.another(Options{Hook: func(ctx context.Context, tx *sql.Tx, counts []Count) error {
		if steps.Add(1) > 1 {
			return errors.New("the instance is going down")
		}
		return sumTally(ctx, tx, counts)
	}})
	w.refused(start(first.Service), ErrUnavailable)
	w.must(first.Close())
	w.wantRows("tl_jobs", 1)
}

func TestAnotherInstanceFinishesARecount(t *testing.T) {
	const own, replies = write.DeleteStep + 100, write.DeleteStep
	eachStore(t, Options{Hook: sumTally}, func(w *world) {
		w.createTally()
		root := w.say("ann", "root")
		var rows []TweetRow
		for i := range own { // Her own tweets and those that depend on her alternate.
			if rows = append(rows, TweetRow{UserID: "ann", Text: "#run"}); i < replies {
				rows = append(rows, TweetRow{UserID: "bob", Text: "#run", ReplyTo: root.ID.String()})
			}
		}
		importAll(w, w.ImportTweets, rows)
		w.retweet("cy", root)
		w.say("bob", "#run alone")
		wantCounts := func(runs, retweets int64) {
			w.t.Helper()
			w.wantTally("hashtag:run", runs)
			w.wantTally("retweet:"+root.ID.String(), retweets)
		}
		protect := func(s *Service) error {
			_, err := s.SetProfile(w.ctx, "ann", ProfileChange{Protected: new(true)})
			return err
		}

		w.interrupt(protect)
		w.wantHidden(root, "cy")
		wantCounts(1+own+replies-(write.DeleteStep-1), 0)
		w.sync()
		wantCounts(1, 0)
		w.protect("ann", false)
		wantCounts(1+own+replies, 1)

		// A job that is overtaken by the opposite change starts again from the top.
		w.interrupt(protect)
		w.protect("ann", false)
		wantCounts(1+own+replies, 1)

		// Two instances that work on one job count nothing twice.
		w.interrupt(func(s *Service) error { return s.Suspend(w.ctx, "ann") })
		instances := []*world{w, w.another(Options{Hook: sumTally})}
		w.atOnce(2, func(i int) error { return instances[i].writer.FinishJobs(w.ctx) })
		wantCounts(1, 0)
		w.wantRows("tl_jobs", 0)
	})
}

func TestAnotherInstanceFinishesDeletingAGroup(t *testing.T) {
	const size = write.DeleteStep + 100
	eachStore(t, Options{Hook: sumTally}, func(w *world) {
		w.createTally()
		w.found("club", "ann", false)
		importAll(w, w.ImportMembers, numbered("member", size, func(user string) MemberRow { return MemberRow{"club", user} }))
		oldest := w.publish(Draft{UserID: "ann", Text: "oldest", Group: "club"})
		w.retweet("outsider", oldest)
		importAll(w, w.ImportTweets, slices.Repeat([]TweetRow{{UserID: "member0", Text: "#run", Group: "club"}}, size))
		w.warm("member1")

		w.interrupt(func(s *Service) error { return s.As("ann").DeleteGroup(w.ctx, "club") })
		w.wantTally("hashtag:run", 100)
		w.wantHidden(oldest, "ann", "outsider")
		w.wantHome("member1")
		w.wantHome("outsider")
		_, _, err := w.SetGroup(w.ctx, "club", GroupChange{})
		w.refused(err, ErrConflict)
		_, _, err = w.Publish(w.ctx, Draft{UserID: "ann", Text: "late", Group: "club"})
		w.refused(err, ErrNotFound)

		w.sync()
		w.wantTally("hashtag:run", 0)
		w.wantTally("retweet:"+oldest.ID.String(), 0)
		for _, from := range []string{"tl_tweets WHERE deleted_at = 0", "tl_user_tweets", "tl_relations", "tl_relations_by_target", "tl_users", "tl_profiles", "tl_jobs"} {
			w.wantRows(from, 0)
		}
		w.found("club", "bob", false)
		w.wantStrings(w.people(w.Members, "club"), "bob")
	})
}

func TestAnAccountOfOverTenThousandTweetsIsProtected(t *testing.T) {
	const many = 11_500
	eachStore(t, Options{Hook: sumTally}, func(w *world) {
		w.createTally()
		root := w.say("ann", "root")
		for range 2 {
			importAll(w, w.ImportTweets, slices.Repeat([]TweetRow{{UserID: "bob", Text: "#run", ReplyTo: root.ID.String()}}, many/2))
		}
		w.reply("cy", root, "last")
		w.wantTally("hashtag:run", many)

		// The request leaves the end of the recount to the background.
		w.protect("bob", true)
		testserver.Eventually(w.t, func() error {
			if w.number(`SELECT count(*) FROM tl_jobs`) > 0 {
				return errors.New("the job is not done")
			}
			return nil
		})
		w.wantTally("hashtag:run", 0)

		// A page does not look past all of those replies at once.
		first, err := w.As("dee").Replies(w.ctx, root.ID.String(), Query{})
		if w.must(err); len(first.Tweets) != 0 || first.NextCursor == "" {
			w.t.Fatalf("the first page is %+v", first)
		}
		w.want(w.all(w.As("dee").Replies, root.ID.String(), Query{Cursor: first.NextCursor}), "last")
	})
}

func TestALateRetweetIsTakenBackOnceByADeletionAndARecount(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testserver.PostgresURL(t), Options{Hook: tallyHook})
	w.createTally()
	original := w.say("ann", "original")
	stalled, resumed := make(chan struct{}), make(chan struct{})
	resume := sync.OnceFunc(func() { close(resumed) })
	defer resume()
	recounter := w.another(Options{Hook: func(ctx context.Context, tx *sql.Tx, counts []Count) error {
		close(stalled)
		<-resumed
		return tallyHook(ctx, tx, counts)
	}})

	// The deletion reads its clock once it is planned, and before it takes any lock.
	var work errgroup.Group
	overtake := sync.OnceFunc(func() {
		w.retweet("bob", original)
		work.Go(func() error { return recounter.Suspend(w.ctx, "bob") })
		<-stalled
	})
	deleter := w.another(Options{Hook: tallyHook, Now: func() time.Time { overtake(); return w.clock.Now() }})
	work.Go(func() error { return deleter.Delete(w.ctx, "", original.ID.String()) })
	w.awaitBlockedWrite()
	resume()
	w.must(work.Wait())
	w.wantTally("retweet:"+original.ID.String(), 0)
}
