// Package client calls a running server, for the commands.
//
// A call is tried again when the server asks for that (429, 503), when a proxy
// could not reach it, and when the reply was lost. Every try of a POST carries
// the same Idempotency-Key, so none is applied twice. A server that has never
// answered is not waited for: that is a wrong address, not a restart.
package client
