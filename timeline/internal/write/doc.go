// Package write is the commit path. It makes every change to tweets, relations, profiles, groups, likes,
// bookmarks, lists and followed hashtags.
//
// A caller describes a write as a request, whose fields it has already checked: a Post adds a tweet, a
// Link makes or ends a relation, a Marking makes or ends a like or a bookmark, and so on. The writer
// records the outcome in the request. A refusal answers that one request, whereas an error undoes the
// whole transaction.
//
// Concurrent small writes share a transaction, and several transactions run at once (lane.go and
// commitgroup.go). Imports, erasures and large deletes run in small steps, each in a transaction of its
// own, so that they hold up nobody for long. The same goes for the job that recounts the trends when an
// account's tweets start or stop being public (job.go), and for the reindexing of the first release's
// tweets (reindex.go).
//
// A transaction (txn.go) has four parts:
//
//  1. It locks the account of every user and group concerned, in one statement and in a fixed order
//     (locks.go). A user's lock guards the user's counts, the relations to and from the user, the user's
//     tweets, and the responses to those tweets. Transactions that affect each other therefore run in
//     turn. Likes and bookmarks lock only the counts of their tweets (mark.go).
//  2. It decides each request, and writes the rows. A primary key guards whatever belongs to no one
//     user, such as an external id or an idempotency key.
//  3. It hands the hashtags and retweets to the hook (count.go). The server's hook locks the instance's
//     own partition of the event log, so the transactions of one instance finish in turn.
//  4. It appends its changes to the change log, and commits. Only this part holds the lock that all
//     writers share.
//
// A transaction that collides with another over a primary key, or in a deadlock, is run again.
package write
