package timeline

import (
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/write"
)

func (w *world) wantResult(result ImportResult, stored, duplicates int, badRows ...int) {
	w.t.Helper()
	var bad []int
	for _, e := range result.Errors {
		bad = append(bad, e.Row)
	}
	if result.Stored != stored || result.Duplicates != duplicates || !slices.Equal(bad, badRows) {
		w.t.Fatalf("got %+v, want %d stored, %d duplicates and the bad rows %v", result, stored, duplicates, badRows)
	}
}

func (w *world) importTweets(rows ...TweetRow) ImportResult {
	w.t.Helper()
	result, err := w.ImportTweets(w.ctx, rows, false)
	w.must(err)
	return result
}

func TestImportTweets(t *testing.T) {
	day := func(n int) time.Time { return noon.AddDate(0, 0, -n) }
	long := strings.Repeat("long ", 100)
	rows := []TweetRow{
		{UserID: "bob", Text: "named #old", ExternalID: "e1", CreatedAt: day(5)},
		{UserID: "bob", Text: long, Key: "file:2", CreatedAt: day(4)},
		{UserID: "", Text: "no user"},
		{UserID: "cy", RetweetOf: "ext:e1", CreatedAt: day(3)},
		{UserID: "cy", RetweetOf: "ext:missing"},
		{UserID: "bob", Text: "kept id", ID: ID(snowflake.New(day(2).UnixMilli(), 7))},
		{UserID: "bob", Text: "a foreign id", ID: 1311853262681841664, CreatedAt: day(1)},
		{UserID: "bob", Text: "again", ExternalID: "e1"},
	}
	eachStore(t, Options{Hook: tallyHook}, func(w *world) {
		w.createTally()
		w.follow("ann", "bob", "cy")
		w.say("bob", "today")
		w.warm("ann")
		w.sync()
		deliveries := w.Stats().Deliveries

		dry, err := w.ImportTweets(w.ctx, rows, true)
		w.must(err)
		w.wantResult(dry, 6, 0, 2, 6)
		w.wantHome("ann", "today")
		w.wantResult(w.importTweets(rows...), 4, 1, 2, 4, 6)
		w.wantResult(w.importTweets(rows...), 0, 5, 2, 4, 6)
		w.wantHome("ann", "today", "kept id", "RT named #old", long, "named #old")
		if at := w.number(`SELECT at FROM tally WHERE item = 'hashtag:old'`); at != day(5).UnixMilli() {
			w.t.Errorf("the tag was counted at %d", at)
		}
		if w.sync(); w.Stats().Deliveries != deliveries {
			w.t.Error("history was fanned out")
		}

		w.must(w.Delete(w.ctx, "", "ext:e1"))
		w.wantResult(w.importTweets(rows[0]), 0, 1)
		w.wantResult(w.importTweets(TweetRow{ID: rows[5].ID, UserID: "eve", Text: "not mine"}), 0, 0, 0)
		_, err = w.ImportTweets(w.ctx, make([]TweetRow, MaxImportBatch+1), false)
		w.refused(err, ErrTooLarge)
	})
}

func TestImportedRetweetOfARetweetInTheSameBatch(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		original := w.say("ann", "hi")
		w.retweet("bob", original)
		w.wantResult(w.importTweets(TweetRow{UserID: "cy", ExternalID: "r", RetweetOf: original.ID.String()}, TweetRow{UserID: "bob", RetweetOf: "ext:r"}), 1, 1)
	})
}

func TestViralTweetIsDeletedInSteps(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		rows := []TweetRow{{UserID: "ann", Text: "viral", ExternalID: "v"}}
		for i := range write.DeleteStep + 1 {
			rows = append(rows, TweetRow{UserID: fmt.Sprint("fan", i), RetweetOf: "ext:v"})
		}
		w.wantResult(w.importTweets(rows...), len(rows), 0)
		commits := w.number(`SELECT count(*) FROM tl_changes`)
		w.must(w.Delete(w.ctx, "ann", "ext:v"))
		commits = w.number(`SELECT count(*) FROM tl_changes`) - commits
		if live := w.number(`SELECT count(*) FROM tl_tweets WHERE deleted_at = 0`); live != 0 || commits != 2 {
			w.t.Fatalf("%d tweets are left after %d commits", live, commits)
		}
	})
}

func TestImportedIDsDoNotCollideWithNewOnes(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		var kept, dated []TweetRow
		for i := range int64(20) {
			kept = append(kept, TweetRow{ID: ID(snowflake.New(noon.UnixMilli(), i)), UserID: "ann", Text: "kept"})
			dated = append(dated, TweetRow{UserID: "ann", Text: "dated", CreatedAt: noon})
		}
		w.wantResult(w.importTweets(kept...), 20, 0)
		w.say("ann", "new")
		w.wantResult(w.importTweets(dated...), 20, 0)
		if n := len(w.all(w.Home, "ann", Query{})); n != 41 {
			w.t.Fatalf("%d tweets", n)
		}
	})
}

func TestImportRelations(t *testing.T) {
	eachStore(t, Options{MaxFollows: 2}, func(w *world) {
		w.must(w.Block(w.ctx, "foe", "ann"))
		rows := []RelationRow{{"ann", "bob"}, {"ann", "bob"}, {"ann", "ann"}, {"ann", "foe"}, {"foe", "ann"}, {"ann", "cy"}, {"ann", "dee"}}
		for _, stored := range []int{2, 0} {
			result, err := w.ImportRelations(w.ctx, Follows, rows, false)
			w.must(err)
			w.wantResult(result, stored, 3-stored, 2, 3, 4, 6)
		}
		w.wantList(Follows, "ann", "bob", "cy")
		_, err := w.ImportRelations(w.ctx, Followers, rows, false)
		w.refused(err, ErrInvalid)
	})
}

// throughJSON collects an export as a file would carry it.
func throughJSON[Row any](w *world, export iter.Seq2[Row, error]) (rows []Row) {
	for row, err := range export {
		w.must(err)
		line, err := json.Marshal(row)
		w.must(err)
		var back Row
		w.must(json.Unmarshal(line, &back))
		rows = append(rows, back)
	}
	return rows
}

func TestExportMovesToTheOtherStore(t *testing.T) {
	eachStore(t, Options{}, func(from *world) {
		url := testserver.SQLiteURL(from.t)
		if !from.sql.Postgres {
			url = testserver.PostgresURL(from.t)
		}
		from.follow("ann", "bob", "cy", "dee")
		original := from.publish(Draft{UserID: "bob", Text: "hi", ExternalID: "e", Metadata: []byte(`{"a":1}`), Media: []Media{{URL: "http://example.com/"}}})
		from.clock.Advance(-time.Hour) // So the retweets are older than their original.
		from.retweet("cy", original)
		from.retweet("eve", original)
		from.must(from.Delete(from.ctx, "", from.say("bob", "deleted").ID.String()))
		from.say("dee", "muted")
		from.must(from.Mute(from.ctx, "ann", "dee"))
		from.must(from.Block(from.ctx, "bob", "eve"))
		var fans []RelationRow
		for i := range exportStep + 1 {
			fans = append(fans, RelationRow{fmt.Sprint("fan", i), "bob"})
		}
		_, err := from.ImportRelations(from.ctx, Follows, fans, false)
		from.must(err)

		to := newWorld(from.t, url, Options{})
		to.wantResult(to.importTweets(throughJSON(from, from.ExportTweets(from.ctx))...), 4, 0)
		for rel, n := range map[Relation]int{Follows: len(fans) + 3, Mutes: 1, Blocks: 1} {
			result, err := to.ImportRelations(to.ctx, rel, throughJSON(from, from.ExportRelations(from.ctx, rel)), false)
			to.must(err)
			to.wantResult(result, n, 0)
		}
		for _, user := range []string{"ann", "bob", "cy", "dee", "eve", "fan2000"} {
			if got, want := to.all(to.Home, user, Query{}), from.all(from.Home, user, Query{}); !reflect.DeepEqual(got, want) {
				from.t.Errorf("home of %s: got %+v, want %+v", user, got, want)
			}
		}

		// A poll id from the old server still misses nothing.
		pollID := from.home("ann", Query{}).PollID
		to.clock.Advance(time.Hour)
		to.say("bob", "moved")
		if got := textsOf(to.all(to.Home, "ann", Query{SinceID: pollID})); !slices.Contains(got, "moved") {
			from.t.Errorf("the poll gave %q", got)
		}
	})
}
