// Package changelog defines the format of the timelines' change log, and follows that log.
//
// Every transaction that changes tweets, likes, profiles or relations appends one row to the log,
// which holds one or more changes. Changes are numbered in commit order and without gaps, so one
// number says exactly what a cache, a consumer or a polling client has seen.
//
// The numbers belong to an epoch. When the database is found to have lost commits, as after a restore
// or a failover, a new epoch begins, and everything that was cached in the old one is discarded.
//
// Each instance keeps the newest changes in memory, and that copy is called the tail. A read first
// waits for Log.Refresh, which is one query that all concurrent reads share. The read then sees
// every write that was acknowledged before it began.
//
// There are three ways to learn of changes:
//
//   - An Observer, such as a cache, is told of each change as it enters the tail.
//   - A Subscription is woken when one of a set of users posts, or when a tweet that it watches changes.
//   - A Consumer works through the changes in batches, from a position that is stored in SQL.
package changelog
