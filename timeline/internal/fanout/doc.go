// Package fanout applies the change log to the home timelines in Redis: it delivers
// tweets, removes deleted ones, and drops the timelines that a change has voided.
//
// Nobody waits for it. It only keeps short the part of the log that a read must merge.
//
// It keeps no state of its own: each shard's mark, in Redis, says what that shard
// lacks. A crash, a lost reply, a failover and a restored snapshot all just leave a
// mark behind the log. A mark that is behind the tail catches up from the log in SQL.
//
// The workers share the shards evenly (workers.go).
package fanout
