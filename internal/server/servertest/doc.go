// Package servertest starts whole instances for tests and benchmarks: inside the test's process with Start,
// or as the real program with Serve.
package servertest
