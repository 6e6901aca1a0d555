package write

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/store"
)

func TestALateStepOfADeletionSparesANewGroupOfTheSameID(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		ctx, key := t.Context(), store.GroupKey("club")
		db, err := store.Open(ctx, url, store.DefaultConns, slog.New(slog.DiscardHandler))
		testserver.Must(t, err)
		defer db.Close()
		w := New(db, Consumers{}, Config{CelebrityThreshold: 100})
		life, stop := context.WithCancel(ctx)
		var running sync.WaitGroup
		running.Go(func() { w.Run(life) })
		defer running.Wait()
		defer stop()

		// One instance reads the job and pauses, while another does it.
		testserver.Must(t, w.SetProfile(ctx, &ProfileChange{Key: key, Actor: "ann"}))
		testserver.Must(t, w.transactAlone(ctx, func(t *txn) error { return t.changeProfiles([]*ProfileChange{{Key: key, Suspended: new(true)}}) }))
		job, err := db.Job(ctx, key)
		testserver.Must(t, err)
		testserver.Must(t, w.FinishJobs(ctx))

		testserver.Must(t, w.SetProfile(ctx, &ProfileChange{Key: key, Actor: "bob"}))
		p := &Post{Content: store.Tweet{User: "bob", Text: "afresh", Group: "club"}}
		testserver.Must(t, w.Publish(ctx, p, ""))
		testserver.Must(t, w.emptyGroup(ctx, job))
		if found, err := db.Tweets(ctx, []int64{p.Result.ID}); err != nil || !found[0].Live() {
			t.Fatalf("the new group's tweet is gone: %v", err)
		}
	})
}
