// Package server puts an instance together from its settings: Redis, SQL, the
// two libraries, the archive, Kafka and the HTTP API.
//
// Parts start in the order of their dependence and stop in the reverse, so that
// a request in flight still has all that it needs, and all that was
// acknowledged is in SQL before the process ends.
package server
