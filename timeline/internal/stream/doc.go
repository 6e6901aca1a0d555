// Package stream serves live streams. A stream gives the tweets that reach a home timeline, in the
// order in which they were committed. On request it also gives their edits, new counts and deletions,
// and the reader's notifications (events.go).
//
// A stream subscribes in the change log to the authors and hashtags that its reader follows, and does
// no work until one of them has a tweet. It then takes tweets from the log's tail only as fast as its
// client asks for them, so a slow client costs only the ids of the tweets that it has yet to get. Redis
// plays no part in delivery. A stream that resumes from further back than the tail reaches first replays
// the missed tweets from SQL (replay.go).
package stream
