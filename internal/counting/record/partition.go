package record

// Partition is the state of one ordered part of a log.
type Partition struct {
	Number int // negative in a log that only one process knows
	// Folded is the partition's checkpoint: every record before it is in the buckets' snapshots. Next
	// is the position that the next record will get.
	Folded int64
	Next   int64
	// Leased says that this instance holds the lease to count the partition into Redis. Inherited is
	// the value that Next had when the lease began.
	Leased    bool
	Inherited int64
	// Rewinds is how often this instance has found the log to have lost its latest records.
	Rewinds int
}
