// Package fault holds the few kinds of error that a caller can act on.
//
// Libraries return them, the public packages export the kinds as sentinels for
// errors.Is, and the api package maps them to HTTP in one place. An error of no
// kind is a failure of ours or of a dependency, and its text is never shown to
// a client.
package fault
