package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-redis/redis_rate/v10"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/semaphore"

	"github.com/trendline/trendline/internal/access"
	"github.com/trendline/trendline/internal/ratelimit"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// Options says what a handler serves, and to whom. The first three are required.
type Options struct {
	Engine    *trending.Engine
	Timelines *timeline.Service
	// Redis holds the rate limits, under keys that start with RedisPrefix.
	Redis       redis.UniversalClient
	RedisPrefix string

	// Keys are the server keys. With none, the handler is open to every request
	// whose Host is loopback, and must be served on loopback only.
	Keys           []string
	JWTSecret      string
	CORSOrigins    []string
	TrustedProxies []string
	// A zero limit is no limit. SigninLimit counts wrong credentials by address.
	ReadLimit, WriteLimit, ServerLimit, SigninLimit redis_rate.Limit
	// MaxStreams bounds open event streams; the default is 10,000.
	MaxStreams int

	// Exact answers exact=true. Without it, that is refused.
	Exact func(context.Context, trending.Query) (*trending.Result, error)
	// Publish takes events, as sent and as parsed, in place of Engine.Commit.
	Publish func(ctx context.Context, body []byte, batch *trending.Batch, guard trending.Guard) (accepted int, err error)
	// Metrics gains the handler's own metrics, and is served at /metrics.
	Metrics *prometheus.Registry
	// Status gives the reply to GET /v1/status.
	Status func() (any, error)
	// OperationsOnly serves health, metrics and status alone, as a worker does.
	OperationsOnly bool
	// Draining, once closed, fails /readyz and ends event streams.
	Draining <-chan struct{}

	Now    func() time.Time
	Logger *slog.Logger
}

type handlers struct {
	Options
	verifier *access.Verifier
	limiter  *ratelimit.Limiter
	origins  map[string]bool
	bodies   *semaphore.Weighted
	streams  streamCount
	replies  *replyCache
	latency  *prometheus.HistogramVec
}

// New returns the API.
func New(opts Options) (http.Handler, error) {
	h, err := newHandlers(opts)
	if err != nil {
		return nil, err
	}
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	// Routing on the escaped path lets an id hold a slash. call.param unescapes
	// it, because gin would read + as a space.
	router.UseEscapedPath, router.UnescapePathValues = true, false
	router.RedirectTrailingSlash, router.HandleMethodNotAllowed = false, true
	router.RemoteIPHeaders = []string{"X-Forwarded-For"}
	if err := router.SetTrustedProxies(opts.TrustedProxies); err != nil {
		return nil, fmt.Errorf("TRENDLINE_TRUSTED_PROXIES: %w", err)
	}
	for _, r := range h.routes() {
		router.Handle(r.method, r.path, h.serve(r))
		if r.method == http.MethodGet && r.who == anyone {
			router.HEAD(r.path, h.serve(r))
		}
	}
	router.NoRoute(h.serve(route{path: "unknown", who: anyone, handle: noRoute}))
	router.NoMethod(h.serve(route{path: "unknown", who: anyone, handle: noMethod}))
	return router, nil
}

func newHandlers(opts Options) (h *handlers, err error) {
	if opts.Engine == nil || opts.Timelines == nil || opts.Redis == nil {
		return nil, errors.New("api: Engine, Timelines and Redis are required")
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	opts.Metrics = cmp.Or(opts.Metrics, prometheus.NewRegistry())
	opts.MaxStreams = cmp.Or(opts.MaxStreams, 10_000)
	h = &handlers{
		Options: opts,
		limiter: ratelimit.New(opts.Redis, cmp.Or(opts.RedisPrefix, "tl"), opts.Now),
		bodies:  semaphore.NewWeighted(bodyBudget),
		streams: streamCount{byUser: map[string]int{}},
		replies: newReplyCache(),
	}
	if h.verifier, err = access.NewVerifier(opts.Keys, opts.JWTSecret, opts.Now); err != nil {
		return nil, err
	}
	if h.origins, err = parseOrigins(opts.CORSOrigins, h.verifier.Open()); err != nil {
		return nil, err
	}
	return h, h.registerMetrics()
}

// serve wraps a route in all that every request goes through.
func (h *handlers) serve(r route) gin.HandlerFunc {
	return func(g *gin.Context) {
		c := newCall(h, g)
		defer h.finish(c, r, time.Now())
		if c.err = h.admit(c, r); c.err != nil {
			return
		}
		if !r.untimed {
			c.restartTimeout()
		}
		c.err = r.handle(c)
	}
}

func (h *handlers) admit(c *call, r route) error {
	if err := h.checkOrigin(c); err != nil || r.who == anyone {
		return err
	}
	if err := h.authenticate(c, r); err != nil {
		return err
	}
	if err := h.limit(c); err != nil {
		return err
	}
	if err := authorize(c, r); err != nil {
		return err
	}
	return c.parseQuery(r.params)
}
