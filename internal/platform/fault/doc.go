// Package fault defines the few kinds of error that a caller can act on.
//
// The libraries return these errors, the public packages export the kinds as sentinels for errors.Is, and
// package api maps them to HTTP statuses in one place. An error without a kind is a failure of Trendline or
// of a dependency, and its text is never shown to a client.
package fault
