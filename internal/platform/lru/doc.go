// Package lru is a least-recently-used cache that is bounded by bytes.
package lru
