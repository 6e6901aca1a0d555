// Package fold counts the event log into Redis, each record exactly once, and puts back whatever Redis
// loses. To fold a record is to add its counts to the buckets of their minute and their hour.
//
// Package bucket explains buckets and their marks. In short, a bucket's mark for a partition of the log
// is the position up to which the bucket has counted that partition.
//
// # From the log to Redis
//
// A Folder runs two loops. The fold loop runs a consumer for each partition that the instance leases
// (consumers.go, consumer.go). A consumer adds each count to an in-memory sketch.Summary of the bucket.
// When a summary is due, the consumer flushes it: it sends Redis the counts that are new (schedule.go,
// flush.go).
//
// Redis applies a flush only if it starts at the bucket's mark for that partition. When a flush is
// refused, the consumer is discarded. A new one starts from the last checkpoint, and skips the records
// that the marks show to be counted. So any instance may safely consume any partition at any time, and
// leases only avoid wasted work.
//
// # Checkpoints
//
// Every few seconds the maintenance loop (maintenance.go) makes a checkpoint. It copies the buckets
// that have changed from Redis into SQL, where the copies are called snapshots (snapshotter.go). Then
// it moves each partition's folded position, from which a new consumer starts, past the records that
// the snapshots hold (checkpoint.go). A snapshot is only ever replaced by one whose marks are at least
// as far on in every partition. This gives the invariant that everything else rests on:
//
//	A bucket can be rebuilt whole from its snapshot and from the records that
//	lie past both the snapshot's marks and their partition's folded position.
//
// # Finding a loss
//
// No loop visits a bucket in which nothing happens, so losses are found in two other ways. Each
// category has a canary, a key that every check rewrites. An old or missing value there shows that its
// Redis node was emptied or rolled back (canaries.go). A single bucket that was evicted is found when
// it is next written or read, because it is then behind its high watermarks: the furthest marks that it
// is known to have had (watermarks.go, status.go).
//
// # Recovery
//
// A recovery consumes every partition to its end, and restores from its snapshot each bucket that those
// records touch (recover.go). A sweep then restores the other buckets, starting with those of the last
// hour (sweep.go). The time that this takes does not depend on how many events the buckets hold.
package fold
