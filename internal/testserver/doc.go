// Package testserver gives tests and benchmarks real servers on free loopback ports: Redis, PostgreSQL,
// Citus, PgBouncer, nginx, Traefik and S3. It also has mocks of AWS and of an identity provider, a TCP proxy
// that can lose replies, a manual clock, and readers of the outside data in ../shared.
//
// Each test gets its own Redis and its own PostgreSQL database, so tests share no state. If a server's
// program is not installed, the test is skipped, or fails under CI=true. TRENDLINE_TEST_REDIS names another
// redis-server or valkey-server to test on.
package testserver
