// Package server assembles an instance from its settings: Redis, SQL, the trending and timeline libraries,
// the archive, webhooks, Kafka and the HTTP API.
//
// Each part starts after the parts that it depends on, and stops before them. So a request that is in flight
// during a shutdown still has all that it needs, and every acknowledged write is in SQL before the process
// ends.
package server
