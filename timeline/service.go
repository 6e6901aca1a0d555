package timeline

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"

	"github.com/trendline/trendline/internal/fault"
)

// Options are the settings of a Service. A zero value means the default.
type Options struct {
	// Prefix starts every Redis key. The default is "tl".
	Prefix string
	// CelebrityThreshold is the number of followers from which an author is
	// pulled, not pushed. The default is 100,000.
	CelebrityThreshold int
	// Length is how many entries are cached for a reader. The default is 800.
	Length int
	// MaxTweetLength is in grapheme clusters. The default is 280.
	MaxTweetLength int
	// MaxFollows bounds a user's follows, and likewise mutes and blocks. The
	// default is 10,000.
	MaxFollows int
	// FanoutRate bounds deliveries a second. The default is 500,000.
	FanoutRate int
	// NoWorker leaves fan-out to other instances.
	NoWorker bool
	// Hook receives the hashtags and retweets that a transaction adds or takes
	// back. It runs inside that transaction, and its error undoes it.
	Hook func(context.Context, *sql.Tx, []Count) error
	// Now is the clock. The default is time.Now.
	Now func() time.Time
	// Logger gets the failures of background work. The default is slog.Default().
	Logger *slog.Logger

	// These let tests reach the end of the in-memory log, and read Redis every time.
	tailLength int
	noRecall   bool
}

// Count is one use of a hashtag, or one retweet, or with N of -1 its retraction.
type Count struct {
	// Category is "hashtag" or "retweet".
	Category string
	// Item is the folded tag, or the id of the original.
	Item string
	// Spelling is the tag as it was written, without the #.
	Spelling string
	UserID   string
	Time     time.Time
	N        int64
}

func (o *Options) complete() error {
	if min(o.CelebrityThreshold, o.Length, o.MaxTweetLength, o.MaxFollows, o.FanoutRate) < 0 {
		return fault.Invalid.New("timeline options must not be negative")
	}
	if strings.ContainsAny(o.Prefix, "{}") {
		return fault.Invalid.New("the Redis prefix must not hold { or }")
	}
	o.Prefix = cmp.Or(o.Prefix, "tl")
	o.CelebrityThreshold = cmp.Or(o.CelebrityThreshold, 100_000)
	o.Length = cmp.Or(o.Length, 800)
	o.MaxTweetLength = cmp.Or(o.MaxTweetLength, 280)
	o.MaxFollows = cmp.Or(o.MaxFollows, 10_000)
	o.FanoutRate = cmp.Or(o.FanoutRate, 500_000)
	o.tailLength = cmp.Or(o.tailLength, 1<<17)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Now == nil {
		o.Now = time.Now
	}
	return nil
}

// Service stores tweets and relations, and serves timelines. It is safe for
// concurrent use, and any number of them may share a database and a Redis.
type Service struct {
	opts   Options
	db     *database
	read   store
	writer *writer
	mirror *mirror
	feed   *feed
	cache  *cache
	fanout *fanout

	builds singleflight.Group
	counts counters

	life  context.Context // ends at Close
	close func() error
}

// Open connects to a postgres://… or sqlite:PATH database, brings its schema up
// to date and starts the background work. Redis need not be up.
func Open(ctx context.Context, databaseURL string, rdb redis.UniversalClient, opts Options) (*Service, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	db, err := openDatabase(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Service{opts: opts, db: db, read: store{db.Read, db.Postgres}, life: life}
	s.writer = newWriter(db.DB, &s.opts)
	s.mirror = newMirror(opts.tailLength, opts.Length)
	s.feed = newFeed(store{db.log, db.Postgres}, s.mirror, s.writer)
	s.cache = &cache{rdb: rdb, keys: keys(opts.Prefix), length: opts.Length}
	s.fanout = newFanout(s)

	var loops sync.WaitGroup
	s.close = sync.OnceValue(func() error {
		stop()
		loops.Wait()
		return db.Close()
	})
	loops.Go(func() { s.writer.run(life) })
	loops.Go(func() { s.feed.run(life) })
	if _, err := s.feed.refresh(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	loops.Go(func() { s.fanout.run(life) })
	loops.Go(func() { s.cache.watch(life) })
	loops.Go(func() { s.sweepLoop(life) })
	return s, nil
}

// Close finishes the writes that it has accepted, ends streams and stops the
// background work. It leaves the Redis client open.
func (s *Service) Close() error { return s.close() }

// Ping reports whether the database answers. Timelines work without Redis.
func (s *Service) Ping(ctx context.Context) error {
	_, err := s.feed.refresh(ctx)
	return err
}
