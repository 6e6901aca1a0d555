// Package homecache is the Redis side of home timelines. It holds their keys, and runs their scripts.
//
// Each active reader has two keys. The timeline lists the newest tweets that fan-out has pushed to the
// reader. The view says whom the reader follows, mutes and blocks. One round trip reads both, and a
// page needs to know nothing else about its reader.
//
// Readers are spread over shards. Each shard has a mark, which is a watermark: the last change that
// fan-out has applied to all the shard's timelines, by delivering to them or by dropping them. A reader
// finds every later change in the change log. The mark is in the same hash slot as the timelines, so
// when Redis goes back in time, the mark goes back with them.
//
// No answer depends on Redis to be right, so a reader treats a failure of Redis as a cache miss.
package homecache
