package timeline

import (
	"context"
	"errors"
	"sync"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
)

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
