// Package batch lets concurrent callers share one round trip to a server.
//
// Each caller adds an item and waits. One goroutine serves all the waiting items together, and the
// items that arrive meanwhile form the next batch. A lone caller is served at once, and under load
// the batches grow while the number of round trips does not.
package batch
