package shelf

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Shelf is not safe for concurrent use. Add to it with Put only.
type Shelf[K comparable, V any] struct {
	*simplelru.LRU[K, V]
	weight func(V) int
	room   int
}

// New returns a shelf for so many bytes. A value's weight must never change.
func New[K comparable, V any](bytes int, weight func(V) int) *Shelf[K, V] {
	s := &Shelf[K, V]{weight: weight, room: bytes}
	s.LRU, _ = simplelru.NewLRU(math.MaxInt, func(_ K, v V) { s.room += weight(v) }) // Fails only for a size of 0.
	return s
}

// Put adds or replaces a value, and drops the least recently used to make room.
func (s *Shelf[K, V]) Put(key K, value V) {
	s.Remove(key)
	s.Add(key, value)
	for s.room -= s.weight(value); s.room < 0; {
		s.RemoveOldest()
	}
}
