// Package engagement keeps an instance's in-memory copy of who liked and retweeted the tweets of the
// last week. It offers that copy as the graph that the package rank works on.
//
// The copy is loaded from SQL when it is first asked for, so an instance that serves no For you feed
// pays nothing. From then on the change log says which tweets have changed (tracker.go), and an update
// reads each of those tweets again from SQL (tweets.go). Since an update never applies a change itself,
// imports, erasures, lost commits and repeated changes need no special handling. Bookmarks are never read.
//
// The copy is bounded in bytes, and may be up to a minute old. It therefore decides only the order of
// a feed. The package feed decides which tweets are shown, at the moment when a page is read.
package engagement
