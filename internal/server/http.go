package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/trendline/trendline/api"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server/backend"
)

const (
	headerTimeout = 10 * time.Second
	readTimeout   = time.Minute
	writeTimeout  = 2 * time.Minute // from the end of the headers, so it covers the body and the work too
	idleTimeout   = 2 * time.Minute
	drainTimeout  = 15 * time.Second
	maxHeader     = 32 << 10
	// maxConnections is how many connections are accepted beyond the limit on event streams. Further ones
	// wait in the kernel's queue.
	maxConnections = 4096
)

func listen(settings config.Settings) (net.Listener, error) {
	listener, err := net.Listen("tcp", settings.Addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr or TRENDLINE_ADDR", err)
	}
	return netutil.LimitListener(listener, maxConnections+settings.MaxStreams), nil
}

func (s *Server) serve(listener net.Listener) error {
	open, drain := context.WithCancel(context.Background())
	s.stops = append(s.stops, func(context.Context) error { drain(); return nil }) // For a start that fails.
	handler, err := s.handler(open)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(s.opts.Logger.Handler(), slog.LevelDebug), MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	scheme, run := "http", server.Serve
	if s.settings.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(s.settings.TLSCert, s.settings.TLSKey)
		if err != nil {
			return fmt.Errorf("TRENDLINE_TLS_CERT and TRENDLINE_TLS_KEY: %w", err)
		}
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
		scheme, run = "https", func(l net.Listener) error { return server.ServeTLS(l, "", "") }
	}
	s.URL = scheme + "://" + reachable(listener.Addr().(*net.TCPAddr))
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := run(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Failed <- err
		}
	})
	s.stops = append(s.stops, func(ctx context.Context) error {
		defer serving.Wait()
		drain()
		ctx, cancel := context.WithTimeout(ctx, drainTimeout)
		defer cancel()
		if err := server.Shutdown(ctx); err != nil {
			s.opts.Logger.Warn("closing connections whose requests outlasted the drain", "error", err)
		}
		_ = server.Close() // fails only on the listener, which Shutdown has closed
		return nil
	})
	return nil
}

// reachable names an address that a client on this machine can call.
func reachable(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return "127.0.0.1:" + strconv.Itoa(addr.Port)
	}
	return addr.String()
}

func (s *Server) handler(serving context.Context) (http.Handler, error) {
	registry := s.metrics()
	b := backend.Backend{
		Engine: s.Engine, Pipeline: s.Pipeline, Timelines: s.Timelines, Stories: s.stories, Redis: s.Redis.Client, Exact: s.Exact.Top,
		Verifier: s.verifier, Metrics: registry, Status: s.status(registry), Serving: serving, Now: s.opts.Now, Logger: s.opts.Logger,
		Tracer: s.tracer, Webhooks: s.Webhooks, RedisRefusal: s.Redis.Refusal, CheckWritable: s.db.CheckWritable,
	}
	if s.kafka != nil {
		b.Publish = s.kafka.Publish
	}
	return api.New(s.settings, b)
}
