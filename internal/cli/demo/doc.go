// Package demo feeds a running server made-up traffic, through its public API.
//
// Two things are generated from one seed. A small society of animals follows,
// tweets and retweets (society.go, lines.go). A larger, nameless crowd sends
// events in a few categories (crowd.go, topics.go), at rates that are a function
// of time alone: a daily habit, a slow wave that reorders the ranks, and a
// burst. Because the past and the present come from that one function, the
// backfilled week is a true usual level, and a burst leads the rising list.
// fill.go sends the past, and flow.go the present.
//
// Every user id begins with demo_, and every link is to example.com.
package demo
