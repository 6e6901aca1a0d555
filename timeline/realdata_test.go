package timeline

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/feed"
)

func (w *world) realFollows() (rows []RelationRow) {
	for _, line := range testserver.Follows(w.t) {
		rows = append(rows, RelationRow{line[0], line[1]})
	}
	return rows
}

func (w *world) realTweets() (rows []TweetRow) {
	for _, t := range testserver.Tweets(w.t) {
		rows = append(rows, TweetRow{UserID: t.User, Text: t.Text, ExternalID: t.ID, CreatedAt: t.Time})
	}
	return rows
}

// Most of the tweets are imported, a third of the timelines are cached, and then
// the last tweets are published: so they are pushed, or pulled from celebrities.
func TestRealTimelinesEqualPlainSQL(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	const published = 1000
	w := newWorld(t, testserver.PostgresURL(t), Options{CelebrityThreshold: 100, MaxTweetLength: check.MaxTextBytes})
	for batch := range slices.Chunk(w.realFollows(), MaxImportBatch) {
		_, err := w.ImportRelations(w.ctx, Follows, batch, false)
		w.must(err)
	}
	tweets := w.realTweets()
	for batch := range slices.Chunk(tweets[:len(tweets)-published], MaxImportBatch/4) {
		w.wantResult(w.importTweets(batch...), len(batch), 0)
	}
	users := w.column(`SELECT id FROM tl_users ORDER BY md5(id)`)
	w.must(inParallel(users[:len(users)/3], func(user string) error {
		_, err := w.Home(w.ctx, user, Query{Limit: 1})
		return err
	}))
	w.must(inParallel(tweets[len(tweets)-published:], func(row TweetRow) error {
		_, _, err := w.Publish(w.ctx, Draft{UserID: row.UserID, Text: row.Text, CreatedAt: row.CreatedAt})
		return err
	}))
	w.sync()

	want := map[string][]ID{}
	w.must(json.Unmarshal([]byte(w.column(`SELECT json_object_agg(reader, ids) FROM (SELECT reader, json_agg(CAST(t.id AS text) ORDER BY t.id DESC) ids
		FROM (SELECT user_id, target_id FROM tl_relations UNION ALL SELECT id, id FROM tl_users) f (reader, author)
		JOIN tl_tweets t ON t.user_id = author GROUP BY reader) homes`)[0]), &want))
	w.must(inParallel(users, func(user string) error {
		got, _, err := pageThrough(w.ctx, w.Home, user, Query{Limit: feed.MaxLimit})
		if err == nil && !slices.Equal(idsOf(got), want[user]) {
			err = fmt.Errorf("the home of %s has %d tweets, and differs from the query's %d", user, len(got), len(want[user]))
		}
		return err
	}))
	stats, celebrities := w.Stats(), w.number(`SELECT count(*) FROM tl_users WHERE pulled <> 0`)
	t.Logf("%d users, %d with tweets to read, %d celebrities, %+v", len(users), len(want), celebrities, stats)
	if len(users) < 9226 || celebrities == 0 || stats.Deliveries == 0 || stats.CacheHits == 0 {
		t.Error("the test did not reach every path")
	}
}

func inParallel[T any](values []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, v := range values {
		group.Go(func() error { return do(v) })
	}
	return group.Wait()
}
