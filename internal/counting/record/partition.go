package record

// Partition is the state of one ordered part of a log.
type Partition struct {
	Number int // negative in a log that only one process knows
	// Folded is the position before which every record is in the buckets' snapshots.
	Folded int64
	Next   int64
	// Leased says that this instance folds it. Inherited is where Next stood when the lease began.
	Leased    bool
	Inherited int64
	// Rewinds is how often this instance has found the log to have lost its latest records.
	Rewinds int
}
