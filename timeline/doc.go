// Package timeline stores tweets and who follows whom, and serves home
// timelines, user timelines, search and live streams.
//
// SQL is the truth, and Redis is a cache that may be lost at any moment.
//
// # The change log
//
// Writes join a group commit (writer.go). Transactions run one at a time, and
// each appends its changes to a log, numbered in commit order. Every instance
// follows that log (feed.go), keeps its tail in memory, and uses it to keep its
// own caches of tweets and relations right (mirror.go). A read first waits for
// one query of the log, which it shares with all concurrent reads. So it sees
// every write that was acknowledged before it began.
//
// # A home page
//
// A page (home.go) merges three sources:
//
//   - the reader's cached timeline in Redis, which says up to which change it
//     is complete;
//   - what the reader's authors have posted after that change, from the tail;
//   - the newest tweets of the celebrities followed, which are never pushed.
//
// Each source is a span: an unbroken run of ids down to a stated floor. Below the
// highest floor the page goes on in SQL (pull.go). Candidates are loaded and
// filtered until the page is full (page.go).
//
// A cached timeline is void if the reader's relations changed after it was built,
// or if history was imported for one of its authors. The reader finds that out
// from the log and rebuilds it (rebuild.go), so no invalidation can be lost.
//
// # Fan-out
//
// Fan-out (fanout.go) moves changes from the tail into the cached timelines, in
// order and in large batches. Nobody waits for it: it only keeps short the part
// of the tail that a read must merge. Its progress is a mark stored beside the
// timelines, so a Redis that goes back in time takes the mark back with it.
//
// # Polls and streams
//
// A poll id is a place in the log, so a poll or a resumed stream gets exactly
// what was committed later, whatever the order of the ids.
package timeline
