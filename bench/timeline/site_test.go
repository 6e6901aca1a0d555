package timeline

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
)

// site is a server with a durable PostgreSQL and a Redis of its own.
type site struct {
	*server.Server
	b    *testing.B
	ctx  context.Context
	pool *pgxpool.Pool
	rdb  *redis.Client
	rng  *rand.Rand
}

func newSite(b *testing.B, celebrityThreshold int) *site {
	url := testserver.StartPostgres(b, "shared_buffers=1GB", "max_wal_size=8GB", "max_connections=200").NewDatabase(b)
	cache := testserver.StartRedis(b)
	s := &site{b: b, ctx: b.Context(), rdb: cache.Client(), rng: rand.New(rand.NewPCG(1, 2))}
	s.Server = servertest.Start(b, func(c *config.Settings) {
		c.DatabaseURL, c.RedisURL, c.CelebrityThreshold = url, cache.URL(), celebrityThreshold
	}, nil)
	var err error
	s.pool, err = pgxpool.New(s.ctx, url+"&pool_max_conns=64")
	s.must(err)
	b.Cleanup(s.pool.Close)
	return s
}

func (s *site) must(err error) {
	s.b.Helper()
	testserver.Must(s.b, err)
}

func (s *site) exec(statement string) {
	_, err := s.pool.Exec(s.ctx, statement)
	s.must(err)
}

// settle lets background work end, so that it falls into no measurement.
func (s *site) settle() {
	s.must(s.Sync(s.ctx))
	s.exec(`VACUUM ANALYZE`)
}

func user(i int) string { return fmt.Sprint("user", i) }

func users(n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = user(i)
	}
	return all
}

// text returns a tweet of twelve words from a Zipf vocabulary. One in four has a hashtag.
func text(rng *rand.Rand) string {
	vocabulary := rand.NewZipf(rng, 1.1, 3, 50_000)
	var words strings.Builder
	for range 12 {
		fmt.Fprintf(&words, "word%d ", vocabulary.Uint64())
	}
	if rng.IntN(4) == 0 {
		fmt.Fprintf(&words, "#tag%d", vocabulary.Uint64())
	}
	return words.String()
}

func (s *site) follow(rows []timeline.RelationRow) {
	for batch := range slices.Chunk(rows, timeline.MaxImportBatch) {
		_, err := s.Timelines.ImportRelations(s.ctx, timeline.Follows, batch, false)
		s.must(err)
	}
}

// growGraph adds the users from..to. Each follows ten of the first `to`, drawn
// from a Zipf law, so low numbers have very many followers.
func (s *site) growGraph(from, to int) {
	popularity := rand.NewZipf(s.rng, 1.05, 10, uint64(to-1))
	var rows []timeline.RelationRow
	for i := from; i < to; i++ {
		for range 10 {
			rows = append(rows, timeline.RelationRow{UserID: user(i), TargetID: user(int(popularity.Uint64()))})
		}
	}
	s.follow(rows)
}

// realGraph loads the shared Twitter graph, and returns its users.
func (s *site) realGraph() []string {
	lines := testserver.Follows(s.b)
	var rows []timeline.RelationRow
	for _, line := range lines {
		rows = append(rows, timeline.RelationRow{UserID: line[0], TargetID: line[1]})
	}
	s.follow(rows)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lines...))))
}

// addHistory imports n tweets by random authors, spread over a day of last month.
func (s *site) addHistory(authors []string, n int) {
	start := time.Now().AddDate(0, -1, 0)
	rows := make([]timeline.TweetRow, n)
	for i := range rows {
		at := start.Add(24 * time.Hour / time.Duration(n) * time.Duration(i))
		rows[i] = timeline.TweetRow{UserID: authors[s.rng.IntN(len(authors))], Text: text(s.rng), CreatedAt: at}
	}
	for batch := range slices.Chunk(rows, timeline.MaxImportBatch) {
		_, err := s.Timelines.ImportTweets(s.ctx, batch, false)
		s.must(err)
	}
}

func (s *site) publish(author string) timeline.Tweet {
	tweet, _, err := s.Timelines.Publish(s.ctx, timeline.Draft{UserID: author, Text: text(s.rng)})
	s.must(err)
	return tweet
}

// cache reads each user's home once.
func (s *site) cache(readers []string) {
	var group errgroup.Group
	group.SetLimit(clients)
	for _, reader := range readers {
		group.Go(func() error {
			_, err := s.Timelines.Home(s.ctx, reader, timeline.Query{Limit: 1})
			return err
		})
	}
	s.must(group.Wait())
}
