package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/eventlog"
	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/kafka"
	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/redisconn"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server/redisclaim"
	"github.com/trendline/trendline/internal/story"
	"github.com/trendline/trendline/internal/webhook"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// Options is what an instance needs besides its settings. All are optional.
type Options struct {
	Version string
	Now     func() time.Time
	Logger  *slog.Logger
	// ClaimArchive takes the archive from any other database that holds it.
	ClaimArchive bool
	// NoRivals says that no other deployment can be running on the Redis, as in a test that has started its own.
	// The instance then saves its first counts without waiting for one to show itself.
	NoRivals bool
}

// Server is a running instance.
type Server struct {
	URL       string
	Engine    *trending.Engine
	Pipeline  *ingest.Pipeline
	Timelines *timeline.Service
	Archive   *archive.Archive
	Exact     *exact.Counter
	Redis     *redisconn.Conn
	Webhooks  *webhook.Service
	// Store is "SQLite" or "PostgreSQL".
	Store string
	// Failed gets the error if the listener breaks.
	Failed chan error

	settings config.Settings
	opts     Options
	// injectedClock is Options.Now as the caller gave it. If it is nil, tweets are stamped by the database's
	// clock.
	injectedClock func() time.Time
	verifier      *access.Verifier
	tracer        trace.Tracer // nil while tracing is off
	db            *sqldb.DB
	stories       *story.Finder
	kafka         *kafka.Stream
	eventLog      *eventlog.Log
	claim         *redisclaim.Claim // nil with a private Redis
	stops         []func(context.Context) error
}

// Start starts an instance, which runs until Close. ctx bounds only the start.
func Start(ctx context.Context, settings config.Settings, opts Options) (*Server, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	injectedClock := opts.Now
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	listener, err := listen(settings) // first, since a port in use is the likeliest mistake
	if err != nil {
		return nil, err
	}
	s := &Server{settings: settings, opts: opts, injectedClock: injectedClock, Failed: make(chan error, 1)}
	serve := func(context.Context) error { return s.serve(listener) }
	for _, step := range []func(context.Context) error{s.openTracing, s.openAccess, s.openRedis, s.openTrends, s.openTimelines, s.openWebhooks, s.openKafka, s.startWorkers, serve} {
		if err := step(ctx); err != nil {
			_ = listener.Close()
			return nil, errors.Join(err, s.Close(ctx))
		}
	}
	return s, nil
}

// Close drains the instance and stops it. Work that ctx cuts short is finished
// by the next instance.
func (s *Server) Close(ctx context.Context) (err error) {
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop(ctx))
	}
	s.stops = nil
	return err
}

// Sync returns once all that has been acknowledged is delivered and counted.
func (s *Server) Sync(ctx context.Context) error {
	defer s.stories.Invalidate()
	return errors.Join(s.Timelines.Sync(ctx), s.Engine.Sync(ctx))
}

func (s *Server) onClose(stop func() error) {
	s.stops = append(s.stops, func(context.Context) error { return stop() })
}

// works reports whether this instance's role includes the background work.
func (s *Server) works() bool { return s.settings.Role != "api" }

func (s *Server) startWorkers(context.Context) error {
	if s.works() {
		s.runUntilClose(s.Archive.Run, func(ctx context.Context) { s.Exact.RunCorrections(ctx, s.Pipeline) })
	}
	return nil
}

// runUntilClose runs each loop in a goroutine. Close cancels their context, and waits for them to return.
func (s *Server) runUntilClose(loops ...func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() { loop(ctx) })
	}
	s.onClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
}
