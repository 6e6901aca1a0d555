// Package client is the HTTP client with which the commands call a running server.
//
// A call is retried when the server asks for that (429 or 503), when a proxy could not reach the server (502
// or 504), and when the reply was lost. Every attempt at a POST carries the same Idempotency-Key, so the
// server applies it only once. A failure to connect is not retried if the server has never answered this
// client, because that points to a wrong address and not to a restart.
package client
