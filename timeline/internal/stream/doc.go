// Package stream gives the tweets that reach a home timeline, in the order in which
// they were committed, and if asked their edits, counts and deletions, and the reader's
// notifications (events.go).
//
// A stream subscribes to its reader's authors and hashtags in the change log, and does nothing
// until one of them has a tweet. It then takes tweets from the log's tail as its client
// asks, so a slow client costs only the ids of what it has yet to get, and Redis plays
// no part. A stream that is further behind than the tail reaches first replays the
// tweets from SQL (replay.go).
package stream
