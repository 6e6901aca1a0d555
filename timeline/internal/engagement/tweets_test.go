package engagement

import (
	"log/slog"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

var noon = time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)

// With room for a few tweets, each refresh reads one step, and the old tweet with many likes outlasts the newer ones.
func TestMemoryAndEachRefreshAreBounded(t *testing.T) {
	testserver.EachStore(t, func(t *testing.T, url string) {
		db, err := store.Open(t.Context(), url, store.DefaultConns, slog.Default())
		testserver.Must(t, err)
		defer db.Close()
		var rows []*store.Tweet
		for i := range int64(3 * tweetsAtOnce) {
			rows = append(rows, &store.Tweet{ID: snowflake.New(noon.UnixMilli()-1000*i, i), User: "ann"})
		}
		liked := rows[len(rows)-1].ID
		var likes []store.Mark
		for i := range int64(maxActs + 44) {
			likes = append(likes, store.Mark{MarkKey: store.MarkKey{User: string(rune('一' + i)), Tweet: liked, Kind: store.Like}, Stamp: liked + i})
		}
		testserver.Must(t, db.Write(t.Context(), func(tx *store.Tx) error {
			testserver.Must(t, tx.InsertTweets(t.Context(), rows))
			testserver.Must(t, tx.InsertMarks(t.Context(), likes))
			return tx.SaveMarkCounts(t.Context(), []store.MarkCounts{{Tweet: liked, Likes: int64(len(likes))}})
		}))

		const room = 20_000
		held := newTweets(db, room)
		for step, c := range []changed{{all: true}, {}, {}} {
			_, err := held.refresh(t.Context(), c, noon)
			testserver.Must(t, err)
			bytes := 0
			for _, tweet := range held.held {
				bytes += weight(tweet)
			}
			if bytes > room || len(held.unread) != (2-step)*tweetsAtOnce {
				t.Fatalf("step %d left %d bytes, and %d tweets unread", step, bytes, len(held.unread))
			}
		}
		if got := held.held[liked]; got == nil || len(got.Acts) != maxActs || got.Earlier != 44 || got.Acts[0].Name != likes[len(likes)-1].User || held.held[rows[0].ID] == nil {
			t.Fatalf("the liked tweet is %+v, among %v", got, slices.Collect(maps.Keys(held.held)))
		}
		_, err = held.refresh(t.Context(), changed{}, noon.Add(window+time.Second))
		if err != nil || len(held.held) > 0 {
			t.Fatalf("%d tweets outlived the window: %v", len(held.held), err)
		}
	})
}

func TestNotes(t *testing.T) {
	n := newTracker()
	apply := func(kind changelog.Kind, tweet int64) {
		n.Apply([]changelog.Entry{{Change: changelog.Change{Kind: kind, Tweet: tweet}}})
	}
	apply(changelog.Erased, 0)
	if n.Reset(); len(n.wanted) > 0 || n.changes.Load() > 0 {
		t.Fatal("an index that was never used has work to do")
	}
	n.take()
	if apply(changelog.Bookmarked, 1); n.changes.Load() > 0 {
		t.Fatal("a bookmark was noted")
	}
	for id := range int64(maxTracked + 1) {
		apply(changelog.Liked, id)
	}
	if c, _ := n.take(); len(c.ids) != maxTracked || !c.all || len(n.wanted) > 0 {
		t.Fatalf("%d tweets are noted, and all is %v", len(c.ids), c.all)
	}
	if apply(changelog.Erased, 0); len(n.wanted) == 0 {
		t.Fatal("an erasure waits for a reader")
	}
}
