// Package api is Trendline's HTTP API: an http.Handler over the trending and timeline libraries. It holds no
// business logic. Its contract is the routes, which docs/api.md describes. Only the server can call it from
// Go, because the arguments of New have internal types.
//
// Every request goes through the same steps:
//
//   - routes.go has the one table of routes, which says who may call each and with which query parameters. A
//     route that does not say who may call it is for server keys only.
//   - handler.go wraps the request in a call (call.go), which gives it an id. It then checks the request's
//     origin (origin.go), credentials and rights (auth.go), rate limit (limit.go) and parameters (query.go).
//   - The route's handler decodes the body, calls a library and writes the reply.
//   - observe.go answers any error as an RFC 9457 problem (problem.go), and logs and measures the request.
//
// openapi.yaml describes the routes. Tests check it against the table of routes, and against every reply that
// they receive.
package api
