// Package demo feeds a running server made-up traffic, through its public API.
//
// Two generators run from one seed. One makes the follows, tweets and retweets of
// a few named users (social.go, lines.go), the stories that they tell (news.go), and their profiles, group, replies and
// likes (community.go). The other makes events in a few
// categories (events.go, topics.go), at rates that are a function of time alone:
// a daily cycle, a slow wave that reorders the ranks, and a burst. Because the
// past and the present come from that one function, the backfilled week is a true
// baseline, and a burst leads the rising list. fill.go sends the past, and flow.go
// the present.
//
// Every user id begins with demo_, and every link is to example.com.
package demo
