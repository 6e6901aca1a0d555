package tracing

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/trace"
)

// Kind is what a step waits for. While steps overlap, the time goes to the first of their kinds in this list.
type Kind int

// The kinds of steps.
const (
	// Commit is the wait for a group commit, from joining its queue to its end.
	Commit Kind = iota
	SQL
	Redis
	// Queue is the wait for a read that requests share, less the time of that read in SQL and Redis.
	Queue
	numKinds
)

// Times is the time that went to each Kind. No moment counts twice.
type Times [numKinds]time.Duration

// epoch lets a step read the monotonic clock alone, which costs half as much as time.Now.
var epoch = time.Now()

// Trace records the steps of one request. The zero value keeps times and makes no spans.
// It is safe for concurrent use.
type Trace struct {
	tracer trace.Tracer // nil unless the request is sampled
	spans  atomic.Int32

	mu      sync.Mutex
	running [numKinds]int32
	times   Times
	counted time.Duration // since epoch; times is complete up to here
}

type traceKey struct{}

// Attach returns a context whose steps t records. If ctx has a span that is being
// recorded, they become its children. It must be called once, before any step.
func (t *Trace) Attach(ctx context.Context) context.Context {
	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		t.tracer = Tracer(span.TracerProvider())
	}
	return context.WithValue(ctx, traceKey{}, t)
}

// Tracer returns the tracer of all Trendline's spans.
func Tracer(provider trace.TracerProvider) trace.Tracer {
	return provider.Tracer("github.com/trendline/trendline")
}

func traceOf(ctx context.Context) *Trace {
	t, _ := ctx.Value(traceKey{}).(*Trace)
	return t
}

// Times returns the times so far, with those of steps that are still running.
func (t *Trace) Times() Times {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.accrue()
	return t.times
}

// addRunning changes the number of running steps of a kind.
func (t *Trace) addRunning(k Kind, change int32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.accrue()
	t.running[k] += change
}

// accrue adds the time since its last call to the first Kind that has a running step. The caller must hold
// t.mu.
func (t *Trace) accrue() {
	now := time.Since(epoch)
	for k, n := range t.running {
		if n > 0 {
			t.times[k] += now - t.counted
			break
		}
	}
	t.counted = now
}
