// Package eventlog keeps in SQL everything that must survive the loss of Redis. Open returns its three
// parts:
//
//   - The log of events is a Log, which append.go writes and read.go reads.
//   - The snapshots are durable copies of the buckets in Redis (snapshots.go, catalog.go).
//   - The registry holds the categories, their scopes and the blocked items (registry.go).
//
// # Partitions and leases
//
// The log is a set of partitions, each of which is a numbered sequence of records. An append locks its
// partition's row until it commits. So positions have no gaps and are in commit order, whichever
// instance appends.
//
// A lease only says which instance folds a partition, that is, counts it into Redis (see package fold).
// Each instance leases two partitions to write to. One takes its group commits, and the other takes the
// records that are added inside a caller's transaction, so that events and tweets do not wait for each
// other. An instance also adopts any partition whose lease has run out, until its records are folded.
//
// Leases and snapshots expire by the database's clock, so the instances' clocks may differ.
//
// # Group commit
//
// A Log has no goroutine of its own. A caller of Append that finds no commit under way writes the
// waiting records of all callers in one transaction. The leases are renewed when package fold polls
// Partitions.
package eventlog
