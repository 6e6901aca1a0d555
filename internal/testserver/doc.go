// Package testserver gives tests and benchmarks real servers on free loopback
// ports, and the outside data in ../shared.
//
// Each test gets its own Redis and its own PostgreSQL database, so none shares
// state. A missing server skips the test, except under CI=true, where it fails.
// TRENDLINE_TEST_REDIS names another redis-server or valkey-server to test on.
package testserver
