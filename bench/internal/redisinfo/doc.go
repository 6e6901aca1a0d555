// Package redisinfo reads from the INFO command how much memory and CPU time a Redis has used.
package redisinfo
