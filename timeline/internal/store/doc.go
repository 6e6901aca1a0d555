// Package store holds every SQL statement of the timelines, for PostgreSQL and SQLite. It makes no
// decision about what may be stored or seen.
//
// Each statement is written for PostgreSQL, and is translated for SQLite (statement.go) and for Citus
// (citus.go). Queries can run in a transaction (tx.go), on the primary, or on a read replica (replica.go).
//
// The schema can be sharded. The first column of each large table is its distribution key, and is also
// the first column of its only unique index. To reach rows by any other key, a statement goes through a
// lookup table, which is written in the same transaction as the rows:
//
//	tl_tweets, by id          tl_user_tweets and tl_deleted_tweets, by author or group
//	                          tl_tweet_names, by external id or row key
//	                          tl_retweets and tl_responses, by the tweet that they answer
//	                          tl_dependents, by the other accounts that decide who sees them
//	tl_relations, by user     tl_relations_by_target
//	tl_marks, by user         tl_marks_by_tweet
//
// A mark is a like or a bookmark. An account is a user or a group.
//
// No statement joins tables that have different distribution keys. No statement leaves state in its
// connection either: locks and planner settings end with their transaction.
//
// Every error of a statement is of the kind fault.Unavailable, unless it came from a caller's function
// and already had another kind.
package store
