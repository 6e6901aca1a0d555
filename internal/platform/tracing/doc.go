// Package tracing records where a request spends its time: in SQL, in Redis, or waiting for work that it
// shares with other requests.
//
// A [Trace] travels in the request's context. Each [Step] adds to the trace's times, which the log of slow
// requests reports. If the request is sampled, a step is also an OpenTelemetry span. Work whose context has
// no Trace records nothing; examples are fan-out, and any call of the libraries from another program.
//
// A span has a name and, after a failure, the error's type. It never has a statement's text, an argument, a
// Redis key or an error's message, since any of those can hold a user's data.
//
// Only the subpackage otlp links the OpenTelemetry SDK.
package tracing
