// Package api is Trendline's HTTP API, as an http.Handler over the trending and
// timeline libraries. It holds no business logic. Its contract is the routes,
// in docs/api.md: only the server can call it from Go.
//
// Every request takes one path. handler.go gives it an id and checks its
// origin; routes.go finds it in the one table of routes, which says who may
// call and with which parameters; auth.go and limit.go admit it; a handler
// calls a library; and problem.go turns any error into an RFC 9457 reply.
// A route that does not say who may call it is for server keys only.
//
// openapi.yaml describes the routes, and tests hold it to the table and to
// every reply that they see.
package api
