// Package fanout applies the change log to the home timelines in Redis. It delivers new tweets,
// removes deleted ones, and drops the timelines that a change has made void, such as that of a reader
// who has just followed someone.
//
// No request waits for fan-out. A read merges in whatever fan-out has not delivered yet, so fan-out
// only keeps that part of the log short.
//
// Fan-out keeps no state of its own. Each shard of the timelines has a mark in Redis: a watermark that
// gives the last change applied to the shard. A crash, a lost reply, a failover and a restored snapshot
// all have the same effect, which is a mark that is behind the log. If a mark is older than the changes
// that the instance has in memory, fan-out reads the missing ones from SQL.
//
// A round (round.go) takes some shards from one mark to a later one, by the edits that plan.go works
// out. The instances that run fan-out hold leases in Redis, and divide the shards evenly (workers.go).
package fanout
