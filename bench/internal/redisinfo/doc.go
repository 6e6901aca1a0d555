// Package redisinfo reads what a Redis has used, from its INFO.
package redisinfo
