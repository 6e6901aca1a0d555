package timeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func (w *world) awaitReplicas(n int) {
	w.t.Helper()
	testserver.Eventually(w.t, func() error {
		if usable := w.Stats().Replicas; usable != n {
			return fmt.Errorf("%d replicas are usable, want %d", usable, n)
		}
		return nil
	})
}

// One replica always lags a little, and the other is paused and killed.
func TestPromisesHoldWithReplicas(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	primary := testserver.StartPostgres(t)
	url := primary.NewDatabase(t)
	lagging, faulty := primary.StartStandby(t, "recovery_min_apply_delay=5ms"), primary.StartStandby(t)
	opts := Options{CelebrityThreshold: 5, Length: 4, Hook: tallyHook, ReplicaURLs: []string{lagging.URL(url), faulty.URL(url)}}
	w := newWorld(t, url, opts)
	w.createTally()
	tr, rng := newTrial(w, opts), rand.New(rand.NewPCG(1, 1))
	for _, fault := range []struct{ begin, end func() }{
		{func() {}, func() {}},
		{func() { faulty.PauseReplay(t) }, func() { faulty.ResumeReplay(t) }},
		{faulty.Kill, func() { faulty.Restart(t) }},
	} {
		w.awaitReplicas(2)
		before := w.Stats().ReplicaReads
		fault.begin()
		tr.oneAtATime(rng, 30)
		tr.allAtOnce(rng, 4, 15)
		tr.checkEverything(rng)
		if fault.end(); w.Stats().ReplicaReads == before {
			t.Error("no replica was read")
		}
	}
	tr.checkWatchers()
}

func TestReadsLeaveAReplicaThatIsBehind(t *testing.T) {
	t.Parallel()
	primary := testserver.StartPostgres(t)
	url, otherURL := primary.NewDatabase(t), primary.NewDatabase(t)
	standby := primary.StartStandby(t)
	other := newWorld(t, otherURL, Options{}) // Its log is as long as ours, but it is not ours.
	other.sayMany("eve", "other", 20)
	w := newWorld(t, url, Options{Length: 2, ReplicaURLs: []string{standby.URL(url), standby.URL(otherURL)}})
	w.follow("bob", "ada")
	want := w.sayMany("ada", "news ", 5)
	reads := map[string]func() []Tweet{
		"a rebuild and deep pages": func() []Tweet {
			w.must(w.rdb.FlushAll(w.ctx).Err())
			return w.all(w.Home, "bob", Query{Limit: 2})
		},
		"a user's tweets": func() []Tweet { return w.all(w.UserTweets, "ada", Query{Limit: 2}) },
		"a search":        func() []Tweet { return w.all(w.Search, "news", Query{Limit: 2}) },
	}
	for name, read := range reads {
		w.sync()
		standby.CatchUp(t)
		w.awaitReplicas(1)
		before := w.Stats()
		if got := textsOf(read()); !slices.Equal(got, want) || w.Stats().ReplicaReads == before.ReplicaReads {
			t.Errorf("%s gave %q, with %+v", name, got, w.Stats())
		}
		standby.PauseReplay(t)
		want = slices.Insert(want, 0, w.say("ada", "news of "+name).Text)
		w.sync()
		if got := textsOf(read()); !slices.Equal(got, want) || w.Stats().ReplicaFallbacks == before.ReplicaFallbacks {
			t.Errorf("with the replica paused, %s gave %q, with %+v", name, got, w.Stats())
		}
		w.awaitReplicas(0)
		standby.ResumeReplay(t)
	}

	// The replica has the tweet, but not the commit that indexed it, which is not in the change log.
	quiet := w.another(Options{NoWorker: true, ReplicaURLs: []string{standby.URL(url)}})
	w.must(w.Close())
	quiet.say("ada", "latest")
	standby.CatchUp(t)
	standby.PauseReplay(t)
	quiet.sync()
	quiet.awaitReplicas(1)
	if got := textsOf(quiet.all(quiet.Search, "latest", Query{})); len(got) != 1 || quiet.Stats().ReplicaReads == 0 {
		t.Errorf("the search gave %q, with %+v", got, quiet.Stats())
	}
}

func TestStaleHomesWhileSQLIsDown(t *testing.T) {
	t.Parallel()
	server := testserver.StartPostgres(t)
	w := newWorld(t, server.NewDatabase(t), Options{StaleHomes: true, CelebrityThreshold: 2})
	strict := w.another(Options{CelebrityThreshold: 2})
	w.follow("bob", "ada", "star", "cy")
	w.follow("cy", "star")
	hidden, deleted := w.say("dee", "by a user who is muted"), w.say("ada", "deleted")
	w.must(w.Mute(w.ctx, "bob", "dee"))
	w.retweet("ada", hidden)
	w.retweet("ada", w.say("eve", "shared"))
	w.say("star", "pulled")
	w.say("ada", "pushed")
	w.sync()
	for _, instance := range []*world{w, strict} {
		instance.warm("bob")
		instance.home("bob", Query{})
	}
	w.must(w.Delete(w.ctx, "", deleted.ID.String()))
	poll := w.home("bob", Query{})
	server.Kill()

	page := w.home("bob", Query{Limit: 2})
	rest := w.home("bob", Query{Cursor: page.NextCursor})
	if got := textsOf(append(page.Tweets, rest.Tweets...)); !slices.Equal(got, []string{"pushed", "pulled", "RT shared"}) || !page.Stale || page.PollID != "" {
		t.Errorf("got %q, in %s", got, page.AppendJSON(nil))
	}
	_, err := strict.Home(w.ctx, "bob", Query{})
	w.refused(err, ErrUnavailable)
	_, err = w.Home(w.ctx, "bob", Query{SinceID: poll.PollID})
	w.refused(err, ErrUnavailable)
	_, err = w.Home(w.ctx, "never read", Query{})
	w.refused(err, ErrUnavailable)

	server.Restart(t)
	testserver.Eventually(t, func() error {
		if page, err := w.Home(w.ctx, "bob", Query{}); err != nil || page.Stale {
			return fmt.Errorf("the page is stale, or failed with %w", err)
		}
		return nil
	})
}
