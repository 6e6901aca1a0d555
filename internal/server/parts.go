package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/counting/eventlog"
	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/counting/kafka"
	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/platform/redisconn"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/story"
	"github.com/trendline/trendline/internal/webhook"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

func (s *Server) openAccess(context.Context) (err error) {
	set := s.settings
	s.verifier, err = access.NewVerifier(access.Options{
		Keys: set.APIKeys, Secret: set.JWTSecret, JWKSURL: set.JWKSURL, Issuer: set.JWTIssuer, Audiences: set.JWTAudience,
		Moderator: set.JWTModerator, Now: s.opts.Now, Logger: s.opts.Logger,
	})
	if err == nil {
		s.onClose(func() error { s.verifier.Close(); return nil })
	}
	return err
}

func (s *Server) openRedis(ctx context.Context) (err error) {
	if s.settings.RedisURL != "" {
		s.Redis, err = redisconn.Open(ctx, s.settings.RedisURL, s.settings.RedisPrefix, s.opts.Logger)
	} else if err = s.lockDataDir(); err == nil {
		if s.settings.DatabaseURL != "" {
			s.opts.Logger.Warn("with a private Redis, no other instance may use this database; set TRENDLINE_REDIS_URL to run several")
		}
		// A full disk has no room for the socket's folder, and /tmp may be on the same one.
		for _, dir := range []string{s.settings.DataDir, "/tmp", "/dev/shm"} {
			if s.Redis, err = redisconn.OpenPrivate(ctx, dir, s.opts.Logger); !errors.Is(err, syscall.ENOSPC) {
				break
			}
		}
	}
	if err == nil {
		s.onClose(s.Redis.Close)
	}
	return err
}

// lockDataDir keeps a second instance out of the data folder. Each would have a private Redis, and each of
// those would get only some of the deliveries.
func (s *Server) lockDataDir() error {
	dir := s.settings.DataDir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("TRENDLINE_DATA_DIR: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return fmt.Errorf("TRENDLINE_DATA_DIR: %w", err)
	}
	s.onClose(file.Close)
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("another instance is using %s: stop it, or choose another --data-dir", dir)
	}
	return err
}

func (s *Server) openTrends(ctx context.Context) error {
	set, now, logger := s.settings, s.opts.Now, s.opts.Logger
	db, err := sqldb.OpenPool(ctx, set.Database(), s.trendConns())
	if err != nil {
		return err
	}
	s.onClose(db.Close)
	s.db = db
	if err := s.warnOfPublicTables(ctx); err != nil {
		return err
	}
	s.Store = db.Pick("PostgreSQL", "SQLite")
	if err := s.claimRedis(ctx, db); err != nil {
		return err
	}
	s.Archive, err = archive.Open(db, archive.Options{
		URL: set.Archive(), KeepLog: db.Postgres && set.ArchiveURL == "", Retention: time.Duration(set.ArchiveRetention),
		TempDir: set.TempDir(), Now: now, Logger: logger,
	})
	if err != nil {
		return err
	}
	if db.Postgres && set.ArchiveURL == "" {
		logger.Warn("without TRENDLINE_ARCHIVE_URL the event log stays in PostgreSQL and keeps growing")
	}
	if err := s.watchArchive(ctx); err != nil {
		return err
	}
	storage, err := eventlog.Open(ctx, db, eventlog.Options{Archive: s.Archive, Now: now, Logger: logger})
	if err != nil {
		return err
	}
	if s.eventLog = storage.Log.(*eventlog.Log); s.claim != nil {
		storage.Snapshots = claimedSnapshots{storage.Snapshots, s.claim, s.opts.NoRivals}
	}
	s.Pipeline, err = ingest.Start(s.Redis.Client, storage, ingest.Config{
		Prefix: set.RedisPrefix, Capacity: set.BucketCapacity, SketchWidth: set.SketchWidth, SketchDepth: set.SketchDepth,
		MaxCategories: set.MaxCategories, MaxScopes: set.MaxScopes, ScopeCapacity: set.ScopeCapacity, RisingMinUsers: set.RisingMinUsers, Now: now, Logger: logger,
	})
	if err != nil {
		return err
	}
	s.Engine = trending.Over(s.Pipeline)
	s.stops = append(s.stops, s.Engine.Close)
	s.Exact = exact.New(s.Archive, exact.Options{
		Memory: set.ExactMemoryMB << 20, Timeout: set.ExactTimeout, Concurrency: set.ExactConcurrency,
		Blocked: s.Engine.Blocked, Now: now, Logger: logger,
	})
	return nil
}

func (s *Server) openTimelines(ctx context.Context) (err error) {
	set := s.settings
	s.Timelines, err = timeline.Open(ctx, set.Database(), s.Redis.Client, timeline.Options{
		Prefix: set.RedisPrefix, CelebrityThreshold: set.CelebrityThreshold, Length: set.TimelineLength,
		MaxTweetLength: set.MaxTweetLength, MaxFollows: set.MaxFollows, FanoutRate: set.FanoutRate,
		ReplicaURLs: set.DatabaseReplicaURLs, StaleHomes: set.StaleHomes == "on",
		ForYou: &timeline.ForYouWeights{Following: float64(set.ForYouFollowing), Network: float64(set.ForYouNetwork),
			Similar: float64(set.ForYouSimilar), Hashtag: float64(set.ForYouHashtag), Popular: float64(set.ForYouPopular)},
		Tally: s.tallyTweets, NoPhrases: set.Phrases == "off",
		MaxConnections: set.DatabasePool - s.trendConns(),
		NoWorker:       !s.works(), Hook: s.countTweets, Scopes: s.scopeTweets, Now: s.injectedClock, Logger: s.opts.Logger,
	})
	if err == nil {
		s.onClose(s.Timelines.Close)
		s.stories = story.NewFinder(s.Engine, s.Pipeline, s.Timelines)
	}
	return err
}

func (s *Server) openKafka(context.Context) (err error) {
	k := s.settings.Kafka
	if len(k.KafkaBrokers) == 0 {
		return nil
	}
	s.kafka, err = kafka.Open(s.Pipeline, kafka.Config{
		Brokers: k.KafkaBrokers, Topic: k.KafkaTopic, Group: k.KafkaGroup, DeadLetterTopic: k.KafkaDeadLetterTopic, Partitions: k.KafkaPartitions,
		TLS: k.KafkaTLS, CAFile: k.KafkaCAFile, CertFile: k.KafkaCertFile, KeyFile: k.KafkaKeyFile,
		SASL: k.KafkaSASL, Username: k.KafkaUsername, Password: k.KafkaPassword,
		Consume: s.works(), Now: s.opts.Now, Logger: s.opts.Logger,
	})
	if err == nil {
		s.onClose(func() error { s.kafka.Close(); return nil })
	}
	return err
}

func (s *Server) openWebhooks(context.Context) error {
	s.Webhooks = webhook.New(s.db, webhook.Options{
		Timelines: s.Timelines, Engine: s.Engine, Buckets: s.Pipeline.Store, Now: s.opts.Now, Logger: s.opts.Logger,
	})
	s.runUntilClose(func(ctx context.Context) { s.Webhooks.Run(ctx, s.works()) })
	return nil
}
