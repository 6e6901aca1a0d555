// Package servertest starts whole instances for tests and benchmarks.
package servertest
