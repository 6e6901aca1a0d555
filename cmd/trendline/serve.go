package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/redisconn"
	"github.com/trendline/trendline/internal/server"
)

// stopTimeout is within the 30 s that Kubernetes and our compose file allow.
const stopTimeout = 25 * time.Second

type serveCmd struct {
	config.Settings `embed:""`
	// ClaimArchive has no environment variable, because one would stay set and take the archive at every
	// start.
	ClaimArchive bool `group:"Storage" help:"Take the archive from any copy of this database that holds it."`
}

func (*serveCmd) Help() string {
	return `Examples:

	# SQLite and a private Redis, in ./data
	trendline serve

	# One of any number of instances
	export TRENDLINE_API_KEYS=$(openssl rand -hex 32)
	trendline serve --addr :8080 --redis-url redis://cache:6379 \
	  --database-url postgres://trendline@db/trendline`
}

func (c *serveCmd) Run(ctx context.Context, con *console) error {
	logger := c.logger(con)
	redisconn.LogTo(logger)
	if len(c.APIKeys) == 0 && os.Getenv("TRENDLINE_API_KEY") != "" {
		return errors.New("TRENDLINE_API_KEY is for the commands that call a server, and would leave this one open; did you mean TRENDLINE_API_KEYS?")
	}
	s, err := server.Start(ctx, c.Settings, server.Options{Version: version(), Logger: logger, ClaimArchive: c.ClaimArchive})
	if err != nil {
		return err
	}
	logger.Info("serving", "url", s.URL, "role", c.Role, "store", s.Store, "redis", s.Redis.Kind, "version", version())
	c.greet(con, s)
	select {
	case <-ctx.Done():
	case err = <-s.Failed:
	}
	logger.Info("draining")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	return errors.Join(err, s.Close(ctx))
}

func (c *serveCmd) logger(con *console) *slog.Logger {
	opts := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "text" || (c.LogFormat == "auto" && isTerminal(con.err)) {
		return slog.New(slog.NewTextHandler(con.err, opts))
	}
	return slog.New(slog.NewJSONHandler(con.err, opts))
}

func (c *serveCmd) greet(con *console, s *server.Server) {
	fmt.Fprintf(con.out, "Trendline is at %s, on %s and %s.\n", s.URL, s.Store, s.Redis.Kind)
	if len(c.APIKeys) > 0 || c.Role == "worker" {
		return
	}
	fmt.Fprintf(con.out, `Open it in a browser. Then, in another terminal, post a tweet or start made-up traffic:

  curl %[1]s/v1/tweets -d '{"user_id": "ada", "text": "Hello #Trendline"}'
  %[2]s demo --url %[1]s

`, s.URL, os.Args[0])
}
