// Package ratelimit counts requests in Redis, so that all instances share one
// allowance, and in the process while Redis does not answer.
package ratelimit
