package lru

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache is not safe for concurrent use. Add to it with Put only.
type Cache[K comparable, V any] struct {
	*simplelru.LRU[K, V]
	weight func(V) int
	room   int
}

// New returns a cache for so many bytes. A value's weight must never change.
func New[K comparable, V any](bytes int, weight func(V) int) *Cache[K, V] {
	c := &Cache[K, V]{weight: weight, room: bytes}
	c.LRU, _ = simplelru.NewLRU(math.MaxInt, func(_ K, v V) { c.room += weight(v) }) // Fails only for a size of 0.
	return c
}

// Put adds or replaces a value, and drops the least recently used to make room.
func (c *Cache[K, V]) Put(key K, value V) {
	c.Remove(key)
	c.Add(key, value)
	for c.room -= c.weight(value); c.room < 0; {
		c.RemoveOldest()
	}
}
