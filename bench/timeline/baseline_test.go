package timeline

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/search"
	"github.com/trendline/trendline/internal/snowflake"
	"github.com/trendline/trendline/timeline"
)

const (
	pageSize     = 20
	cachedLength = 800
	tweetColumns = `t.id, t.user_id, t.text, t.retweet_count`
)

// serve starts a baseline with one route, and returns its URL.
func (s *site) serve(method, path string, handle func(*gin.Context) (any, error)) string {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.Handle(method, path, func(c *gin.Context) {
		if reply, err := handle(c); err != nil {
			c.String(http.StatusInternalServerError, err.Error())
		} else {
			c.JSON(http.StatusOK, reply)
		}
	})
	server := httptest.NewServer(router)
	s.b.Cleanup(server.Close)
	return server.URL
}

func (s *site) serveHome(read func(ctx context.Context, reader string) (pgx.Rows, error)) string {
	return s.serve("GET", "/v1/users/:id/home", func(c *gin.Context) (any, error) {
		rows, err := read(context.Background(), c.Param("id"))
		if err != nil {
			return nil, err
		}
		tweets, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (t timeline.Tweet, err error) {
			err = row.Scan(&t.ID, &t.UserID, &t.Text, &t.RetweetCount)
			t.CreatedAt = snowflake.Time(int64(t.ID))
			return t, err
		})
		return gin.H{"tweets": tweets}, err
	})
}

// sqlPull answers with one prepared statement. A page can only come from the 20
// authors whose latest tweets are the newest, so it reads one index entry for
// each account followed and 20 for each of those. It skips mutes and retweets.
func (s *site) sqlPull() string {
	return s.serveHome(func(ctx context.Context, reader string) (pgx.Rows, error) {
		return s.pool.Query(ctx, `WITH lively AS (
				SELECT author FROM (SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = 1 UNION ALL SELECT $1) f (author),
					LATERAL (SELECT id FROM tl_tweets WHERE user_id = author AND deleted_at = 0 ORDER BY id DESC LIMIT 1) latest
				ORDER BY latest.id DESC LIMIT 20),
			page AS (
				SELECT id FROM lively, LATERAL (SELECT id FROM tl_tweets WHERE user_id = author AND deleted_at = 0 ORDER BY id DESC LIMIT 20) own
				ORDER BY id DESC LIMIT 20)
			SELECT `+tweetColumns+` FROM page JOIN tl_tweets t USING (id) ORDER BY id DESC`, reader)
	})
}

// plainEntry is a member of the plain recipe's sorted set.
type plainEntry struct {
	TweetID   int64  `json:"tweet_id,string"`
	AuthorID  string `json:"author_id"`
	Timestamp int64  `json:"timestamp"`
}

func plainMember(t timeline.Tweet) redis.Z {
	member, _ := json.Marshal(plainEntry{int64(t.ID), t.UserID, t.CreatedAt.UnixMilli()})
	return redis.Z{Score: float64(t.CreatedAt.UnixMilli()), Member: member}
}

func plainKey(reader string) string { return "timeline:" + reader }

// plainFill gives readers the plain recipe's timelines, without the celebrities.
func (s *site) plainFill(readers []string, celebrity func(author string) bool) {
	for _, reader := range readers {
		var members []redis.Z
		for q := (timeline.Query{Limit: 200}); len(members) < cachedLength; {
			page, err := s.Timelines.Home(s.ctx, reader, q)
			s.must(err)
			for _, t := range page.Tweets {
				if !celebrity(t.UserID) {
					members = append(members, plainMember(t))
				}
			}
			if q.Cursor = page.NextCursor; q.Cursor == "" {
				break
			}
		}
		s.must(s.rdb.ZAdd(s.ctx, plainKey(reader), members[:min(len(members), cachedLength)]...).Err())
	}
}

func (s *site) plainDeliver(t timeline.Tweet, readers []string) {
	member, pipe := plainMember(t), s.rdb.Pipeline()
	for i, reader := range readers {
		pipe.ZAdd(s.ctx, plainKey(reader), member)
		pipe.ZRemRangeByRank(s.ctx, plainKey(reader), 0, -cachedLength-1)
		if (i+1)%1000 == 0 || i == len(readers)-1 {
			_, err := pipe.Exec(s.ctx)
			s.must(err)
		}
	}
}

// plainRecipe reads the sorted set, loads the followees to find the celebrities
// among them, and loads the tweets of both in one statement. It knows the
// celebrities without asking.
func (s *site) plainRecipe(celebrity func(author string) bool) string {
	return s.serveHome(func(ctx context.Context, reader string) (pgx.Rows, error) {
		members, err := s.rdb.ZRangeArgs(ctx, redis.ZRangeArgs{Key: plainKey(reader), Start: 0, Stop: pageSize - 1, Rev: true}).Result()
		if err != nil {
			return nil, err
		}
		ids := make([]int64, len(members))
		for i, member := range members {
			var entry plainEntry
			if err := json.Unmarshal([]byte(member), &entry); err != nil {
				return nil, err
			}
			ids[i] = entry.TweetID
		}
		var followee string
		var pulled []string
		rows, _ := s.pool.Query(ctx, `SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = 1`, reader) // ForEachRow returns the error.
		_, err = pgx.ForEachRow(rows, []any{&followee}, func() error {
			if celebrity(followee) {
				pulled = append(pulled, followee)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		return s.pool.Query(ctx, `SELECT `+tweetColumns+` FROM (
				SELECT unnest($1::bigint[]) AS id UNION ALL SELECT id FROM unnest($2::text[]) author,
					LATERAL (SELECT id FROM tl_tweets WHERE user_id = author AND deleted_at = 0 ORDER BY id DESC LIMIT 20) own
				ORDER BY id DESC LIMIT 20) page
			JOIN tl_tweets t USING (id) ORDER BY id DESC`, ids, pulled)
	})
}

// transactionEach publishes with a transaction for each tweet, and the same
// writes: the tweet, its search terms, its author's count, a job for fan-out and
// its hashtags. It takes no global lock, and nothing consumes its jobs.
func (s *site) transactionEach() string {
	s.exec(`CREATE TABLE plain_jobs (id bigserial PRIMARY KEY, tweet_id bigint NOT NULL, author text NOT NULL);
		CREATE TABLE plain_events (id bigserial PRIMARY KEY, tags text[] NOT NULL, author text NOT NULL, at bigint NOT NULL)`)
	var serial atomic.Int64
	serial.Store(1 << 21) // Clear of the server's own serial numbers.
	return s.serve("POST", "/v1/tweets", func(c *gin.Context) (any, error) {
		var t timeline.Tweet
		if err := c.ShouldBindJSON(&t); err != nil {
			return nil, err
		}
		ctx, now := context.Background(), time.Now().UnixMilli()
		id := snowflake.New(now, serial.Add(1))
		t.ID, t.CreatedAt = timeline.ID(id), snowflake.Time(id)
		for _, tag := range hashtag.Extract(t.Text) {
			t.Hashtags = append(t.Hashtags, tag.Key)
		}
		var terms []int64
		for _, token := range search.Tokens(t.Text) {
			terms = append(terms, int64(xxh3.HashString(token)))
		}
		var tx pgx.Batch // One round trip, and one transaction.
		tx.Queue(`INSERT INTO tl_tweets (id, seq, user_id, text, media, metadata, external_id, row_key, retweet_of)
			VALUES ($1, 0, $2, $3, '', '', '', '', 0)`, id, t.UserID, t.Text)
		tx.Queue(`INSERT INTO tl_terms SELECT unnest($1::bigint[]), $2`, terms, id)
		tx.Queue(`UPDATE tl_users SET tweets = tweets + 1 WHERE id = $1`, t.UserID)
		tx.Queue(`INSERT INTO plain_jobs (tweet_id, author) VALUES ($1, $2)`, id, t.UserID)
		if len(t.Hashtags) > 0 {
			tx.Queue(`INSERT INTO plain_events (tags, author, at) VALUES ($1, $2, $3)`, t.Hashtags, t.UserID, now)
		}
		return t, s.pool.SendBatch(ctx, &tx).Close()
	})
}
