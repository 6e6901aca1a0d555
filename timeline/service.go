package timeline

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/fanout"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/homecache"
	"github.com/trendline/trendline/timeline/internal/notify"
	"github.com/trendline/trendline/timeline/internal/search"
	"github.com/trendline/trendline/timeline/internal/store"
	"github.com/trendline/trendline/timeline/internal/tally"
	"github.com/trendline/trendline/timeline/internal/tweetcache"
	"github.com/trendline/trendline/timeline/internal/write"
)

const (
	sweepInterval = 30 * time.Second
	// These say how long each consumer of the log lets changes gather before it takes a batch.
	indexInterval  = time.Second
	notifyInterval = 500 * time.Millisecond
	tallyInterval  = 500 * time.Millisecond
)

// Service stores tweets and relations, and serves timelines. It is safe for
// concurrent use, and any number of them may share a database and a Redis.
type Service struct {
	*instance
	// viewer is "" unless the Service came from As. viewerErr is set if viewer is not a valid user id.
	viewer    string
	viewerErr error
}

// instance is the state that a Service shares with every Service that its As returns.
type instance struct {
	opts     Options
	db       *store.DB
	log      *changelog.Log
	writer   *write.Writer
	feeds    *feed.Feeds
	fanout   *fanout.Fanout
	notifier *notify.Notifier
	tally    *tally.Tally
	outbox   *outboxConsumer

	discovery *feed.Discovery

	published atomic.Int64
	closed    <-chan struct{}
	close     func() error
}

// Open connects to a postgres://… or sqlite:PATH database, brings its schema and
// data up to date and starts the background work. Redis need not be up.
func Open(ctx context.Context, databaseURL string, rdb redis.UniversalClient, opts Options) (*Service, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, databaseURL, opts.MaxConnections, opts.Logger)
	if err != nil {
		return nil, err
	}
	if err := db.AddReplicas(opts.ReplicaURLs); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	log, cache := changelog.New(db, opts.tailLength), homecache.New(rdb, opts.Prefix, opts.Length)
	accounts := tweetcache.NewAccounts(db, log, encodeAuthor)
	s := &Service{instance: &instance{
		opts: opts, db: db, log: log,
		fanout: fanout.New(db, log, cache, opts.FanoutRate), notifier: notify.New(db, log), tally: tally.New(db, log, opts.tallyConfig()),
		feeds: feed.New(feed.Parts{DB: db, Log: log, Cache: cache, Index: search.NewIndex(db, log), Length: opts.Length, StaleHomes: opts.StaleHomes, Accounts: accounts,
			Tweets: tweetcache.NewTweets(db, log, accounts, encodeTweet), Authors: tweetcache.NewAuthors(db, log, opts.Length)}),
	}}
	s.discovery = s.newDiscovery()
	s.outbox = s.newOutbox()
	s.writer = write.New(db, write.Consumers{CatchUp: s.catchUp, Notifier: s.notifier}, opts.writeConfig())
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// start starts every goroutine of the service. Close stops them and waits for them.
func (s *Service) start(ctx context.Context) error {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	s.closed, s.close = life.Done(), sync.OnceValue(func() error {
		stop()
		loops.Wait()
		return s.db.Close()
	})
	loops.Go(func() { s.log.Run(life) })
	head, err := s.log.Refresh(ctx)
	if err != nil {
		return err
	}
	s.tally.StartAt(head)
	warn := func(message string) func(error) {
		return func(err error) { s.opts.Logger.Warn(message, "error", err) }
	}
	loops.Go(func() { s.writer.Run(life) })
	loops.Go(func() { s.feeds.Run(life) })
	loops.Go(func() { s.discovery.Engagement.Run(life, warn("the ranking of For you is held up")) })
	loops.Go(func() { s.db.WatchReplicas(life, s.log.Head, s.opts.Logger) })
	loops.Go(func() { s.writer.RunJobs(life, warn("recounting tweets or deleting a group is held up")) })
	loops.Go(func() { s.notifier.Run(life, !s.opts.NoWorker, notifyInterval, warn("notifications are held up")) })
	loops.Go(func() {
		s.tally.Run(life, !s.opts.NoWorker, tallyInterval, warn("links, phrases and likes are held up"))
	})
	loops.Go(func() { s.fanout.Run(life, !s.opts.NoWorker, s.opts.Logger) })
	loops.Go(func() { s.feeds.Index.Run(life, !s.opts.NoWorker, indexInterval, warn("the search index is held up")) })
	if !s.opts.NoWorker {
		loops.Go(func() { s.writer.RunReindex(life, s.opts.Logger) })
	}
	loops.Go(func() {
		s.db.EvictFrozen(life, s.opts.patience, warn("cannot end the transaction of a frozen instance"))
	})
	loops.Go(func() {
		for pause.For(life, sweepInterval) {
			if err := errors.Join(s.writer.Sweep(life), s.tally.Sweep(life, s.opts.now())); err != nil && life.Err() == nil {
				warn("cannot sweep old changes, idempotency keys, notifications and phrases")(err)
			}
		}
	})
	return nil
}

// Close finishes the writes that it has accepted, ends streams and stops the
// background work. It leaves the Redis client open.
func (s *Service) Close() error { return s.close() }

// Ping reports whether the database answers, with all its Citus workers, and holds nothing that
// this release cannot follow. Timelines work without Redis.
func (s *Service) Ping(ctx context.Context) error {
	if _, err := s.log.Refresh(ctx); err != nil {
		return err
	}
	return s.db.PingWorkers(ctx)
}

// Sync returns once the search index, the notifications, the trends' counts, For you and the cached
// timelines hold every change made before the call. It does the work itself, even with
// NoWorker. It is for tests and measurements: pages of tweets are right without it.
func (s *Service) Sync(ctx context.Context) error {
	if err := cmp.Or(s.writer.FinishJobs(ctx), s.writer.FinishReindex(ctx), s.catchUp(ctx)); err != nil {
		return err
	}
	head, err := s.log.Refresh(ctx)
	if err != nil {
		return err
	}
	if err := s.discovery.Engagement.CatchUp(ctx); err != nil {
		return err
	}
	return s.fanout.CatchUp(ctx, head)
}

// catchUp returns once the consumers of the log have dealt with every change made before the call.
func (s *Service) catchUp(ctx context.Context) error {
	head, err := s.log.Refresh(ctx)
	if err != nil {
		return err
	}
	return errors.Join(s.feeds.Index.CatchUp(ctx, head), s.notifier.CatchUp(ctx, head), s.tally.CatchUp(ctx, head), s.outbox.flush(ctx))
}
