// Package ratelimit limits the rate of each caller's requests. It counts them in Redis, so that all instances
// share one allowance for a caller. While Redis does not answer, each instance counts them in its own memory.
package ratelimit
