// Package fold counts the event log into Redis buckets, each record exactly
// once, and puts back whatever Redis loses.
//
// # Consuming
//
// A consumer reads one partition in order. It adds each count to the summaries
// of its minute and its hour, and flushes them a few times a second. A flush
// applies only if it starts at the bucket's mark for that partition. When one is
// refused the consumer is thrown away, and a new one starts from the last
// checkpoint, passing over what the marks say is counted. So it is always safe
// for any instance to consume any partition; leases only avoid wasted work.
//
// # Checkpoints
//
// Every few seconds the buckets that have changed are copied from Redis into
// the log, as snapshots, and then the partition's folded position moves past the
// records that they cover. A snapshot is only ever replaced by one whose marks
// cover its own. Hence the invariant that all else rests on:
//
//	a bucket's snapshot, plus the records from each partition's folded position
//	on that its marks do not cover, is the whole bucket.
//
// # Recovery
//
// An instance keeps high watermarks: the furthest marks that it knows each bucket
// to have had. A consistency check compares the buckets with them every few
// seconds. A bucket found behind them, or with a key missing, has been flushed,
// evicted or rolled back. Recovery puts back the snapshots, newest first, and
// consumes every partition to its end. That is a few seconds of the log, so the
// time it takes does not depend on how many events the buckets hold.
package fold
