package tracing

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// maxSpans bounds the spans of one request. An export would have one for each page that it reads.
const maxSpans = 500

// Step is one wait of a request. The zero value, which work outside a request gets, does nothing.
type Step struct {
	trace *Trace
	kind  Kind
	span  trace.Span // nil unless the request is sampled
}

// Time starts a step that has no span.
func Time(ctx context.Context, k Kind) Step {
	t := traceOf(ctx)
	if t != nil {
		t.addRunning(k, 1)
	}
	return Step{trace: t, kind: k}
}

// Start starts a step, and returns the context for the steps within it.
func Start(ctx context.Context, k Kind, name string) (context.Context, Step) {
	s := Time(ctx, k)
	if s.takesSpan() {
		ctx, s.span = s.trace.tracer.Start(ctx, name)
	}
	return ctx, s
}

// startCall starts a step that is a call to a database. It asks for the name only if there is a span.
func startCall(ctx context.Context, k Kind, system string, name func() string) Step {
	s := Time(ctx, k)
	if s.takesSpan() {
		_, s.span = s.trace.tracer.Start(ctx, name(), trace.WithSpanKind(trace.SpanKindClient),
			trace.WithAttributes(attribute.String("db.system.name", system)))
	}
	return s
}

func (s Step) takesSpan() bool {
	return s.trace != nil && s.trace.tracer != nil && s.trace.spans.Add(1) <= maxSpans
}

// End ends the step. err is nil unless it failed.
func (s Step) End(err error) {
	if s.trace != nil {
		s.trace.addRunning(s.kind, -1)
	}
	if s.span == nil {
		return
	}
	if err != nil {
		s.span.SetStatus(codes.Error, "")
		s.span.SetAttributes(attribute.String("error.type", fmt.Sprintf("%T", err)))
	}
	s.span.End()
}
