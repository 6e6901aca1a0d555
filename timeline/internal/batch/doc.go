// Package batch lets concurrent callers share one round trip to a server.
package batch
