package timeline

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// shelf is an LRU cache that is bounded by the bytes that its values take.
type shelf[K comparable, V interface{ weight() int }] struct {
	*simplelru.LRU[K, V]
	room int
}

func newShelf[K comparable, V interface{ weight() int }](bytes int) *shelf[K, V] {
	s := &shelf[K, V]{room: bytes}
	s.LRU, _ = simplelru.NewLRU(math.MaxInt, func(_ K, v V) { s.room += v.weight() }) // Fails only for a size of 0.
	return s
}

func (s *shelf[K, V]) put(key K, value V) {
	s.Remove(key)
	s.Add(key, value)
	for s.room -= value.weight(); s.room < 0; {
		s.RemoveOldest()
	}
}
