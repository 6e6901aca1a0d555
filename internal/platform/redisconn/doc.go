// Package redisconn connects the server to Redis. That is either a single node, a cluster or a Sentinel group
// that a URL names, or a private Redis that the package starts itself.
//
// The client of each node has a circuit breaker. While the node is down, its commands fail at once, so
// callers fall back to SQL without waiting for timeouts. A node whose ACL denies a right that the server
// needs is treated as if it were down.
package redisconn
