package backend

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/trace"

	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/access"
	"github.com/trendline/trendline/internal/story"
	"github.com/trendline/trendline/internal/webhook"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// Backend is the running parts of an instance. Only Publish and Tracer may be nil.
type Backend struct {
	Engine    *trending.Engine
	Pipeline  *ingest.Pipeline
	Timelines *timeline.Service
	Stories   *story.Finder
	Webhooks  *webhook.Service
	// Verifier checks credentials.
	Verifier *access.Verifier
	// Redis holds the rate limits.
	Redis redis.UniversalClient
	// RedisRefusal tells which right Redis has been found to deny, or nil.
	RedisRefusal func() error
	// CheckWritable fails while the database takes no writes.
	CheckWritable func(context.Context) error
	// Exact answers exact=true.
	Exact func(context.Context, trending.Query) (*trending.Result, error)
	// Publish, with Kafka, takes events as sent and as parsed, in place of Pipeline.Commit.
	Publish func(ctx context.Context, body []byte, batch *ingest.Batch, guard ingest.Guard) (accepted int, err error)

	// Metrics gains the API's own, and is served at /metrics.
	Metrics *prometheus.Registry
	// Tracer makes the requests' spans. It is nil while tracing is off.
	Tracer trace.Tracer
	// Status gives the reply to GET /v1/status.
	Status func() (any, error)
	// Serving ends when the instance begins to drain, which fails /readyz and ends event streams.
	Serving context.Context

	Now    func() time.Time
	Logger *slog.Logger
}
