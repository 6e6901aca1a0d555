// Package shelf is an LRU cache that is bounded by the bytes that its values take.
package shelf
