package timeline

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/testserver"
)

func (w *world) gunzip(path string) io.Reader {
	file, err := os.Open(path)
	w.must(err)
	w.t.Cleanup(func() { _ = file.Close() })
	reader, err := gzip.NewReader(file)
	w.must(err)
	return reader
}

func (w *world) realFollows() (rows []RelationRow) {
	lines, err := csv.NewReader(w.gunzip(testserver.Shared(w.t, "follows.csv.gz"))).ReadAll()
	w.must(err)
	for _, line := range lines[1:] {
		rows = append(rows, RelationRow{line[0], line[1]})
	}
	return rows
}

func (w *world) realTweets() (rows []TweetRow) {
	files, err := filepath.Glob(filepath.Join(testserver.Shared(w.t, "tweets"), "*.json.gz"))
	w.must(err)
	for _, path := range files {
		var tweets []struct {
			ID, Text string
			User     string `json:"screen_name"`
			Time     time.Time
		}
		w.must(json.NewDecoder(w.gunzip(path)).Decode(&tweets))
		for _, t := range tweets {
			rows = append(rows, TweetRow{UserID: t.User, Text: t.Text, ExternalID: t.ID, CreatedAt: t.Time})
		}
	}
	slices.SortStableFunc(rows, func(a, b TweetRow) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return rows
}

// Most of the tweets are imported, a third of the timelines are cached, and then
// the last tweets are published: so they are pushed, or pulled from celebrities.
func TestRealTimelinesEqualPlainSQL(t *testing.T) {
	t.Parallel()
	const published = 1000
	w := newWorld(t, testserver.PostgresURL(t), Options{CelebrityThreshold: 100, MaxTweetLength: maxTextBytes})
	for batch := range slices.Chunk(w.realFollows(), MaxImportBatch) {
		_, err := w.ImportRelations(w.ctx, Follows, batch, false)
		w.must(err)
	}
	tweets := w.realTweets()
	for batch := range slices.Chunk(tweets[:len(tweets)-published], MaxImportBatch/4) {
		w.wantResult(w.importTweets(batch...), len(batch), 0)
	}
	users, err := column[string](w.ctx, w.read, query(`SELECT id FROM tl_users ORDER BY md5(id)`))
	w.must(err)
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
	var user, ids string
	w.must(w.read.each(w.ctx, query(`SELECT reader, json_agg(CAST(t.id AS text) ORDER BY t.id DESC)
		FROM (SELECT user_id, target_id FROM tl_relations UNION ALL SELECT id, id FROM tl_users) f (reader, author)
		JOIN tl_tweets t ON t.user_id = author GROUP BY reader`), func() {
		var list []ID
		w.must(json.Unmarshal([]byte(ids), &list))
		want[user] = list
	}, &user, &ids))
	w.must(inParallel(users, func(user string) error {
		got, _, err := pageThrough(w.ctx, w.Home, user, Query{Limit: maxLimit})
		if err == nil && !slices.Equal(idsOf(got), want[user]) {
			err = fmt.Errorf("the home of %s has %d tweets, and differs from the query's %d", user, len(got), len(want[user]))
		}
		return err
	}))
	stats, celebrities := w.Stats(), w.number(`SELECT count(*) FROM tl_users WHERE pulled_seq <> 0`)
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
