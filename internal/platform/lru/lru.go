package lru

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache is an LRU cache whose values have a limit on their total size. It is not safe for concurrent use. Add
// values only with Put, since the embedded Add does not count their size.
type Cache[K comparable, V any] struct {
	*simplelru.LRU[K, V]
	weight    func(V) int
	freeBytes int
}

// New returns a cache that holds up to bytes. weight returns a value's size, which must never change.
func New[K comparable, V any](bytes int, weight func(V) int) *Cache[K, V] {
	c := &Cache[K, V]{weight: weight, freeBytes: bytes}
	c.LRU, _ = simplelru.NewLRU(math.MaxInt, func(_ K, v V) { c.freeBytes += weight(v) }) // Fails only for a size of 0.
	return c
}

// Put adds or replaces a value, and drops the least recently used to make room.
func (c *Cache[K, V]) Put(key K, value V) {
	c.Remove(key)
	c.Add(key, value)
	for c.freeBytes -= c.weight(value); c.freeBytes < 0; {
		c.RemoveOldest()
	}
}
