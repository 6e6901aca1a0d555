// Package trending holds the top-K engine's benchmarks. Each measures its
// baseline, the plain recipe of one ZINCRBY an event and one union a read, in
// the same run. Streams are Zipf 1.1 over 100 million items.
package trending
