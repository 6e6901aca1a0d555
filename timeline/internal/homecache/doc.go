// Package homecache is the Redis side of home timelines: their keys and scripts.
//
// Each active reader has a timeline, which lists the newest tweets of the authors
// that are pushed, and a view, which says whom the reader follows and hides. One
// round trip reads both, and that is all that a page needs to know of its reader.
//
// Readers are spread over shards. A shard's mark is the last change that fan-out has
// applied to all its timelines, by delivering to them or by dropping them. Whatever
// came later, a reader finds in the change log. The mark shares a hash slot with
// the timelines, so a Redis that goes back in time takes the mark back with it.
//
// Nothing depends on Redis for being right, so to a reader a failure is only a miss.
package homecache
