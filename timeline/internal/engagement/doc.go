// Package engagement keeps an instance's copy of who liked and retweeted the tweets of the
// last week, as the graph that the package rank works on.
//
// The copy is made from SQL when it is first asked for, so an instance that serves no
// For you pays nothing. From then on the change log says which tweets have changed, and an
// update reads each of those again from SQL. An update never applies a change itself, so imports,
// erasures, lost commits and repeats need no handling of their own. Bookmarks are never read.
//
// The copy is bounded in bytes, and may be some seconds old. So it decides only the
// order of a feed: what is shown is decided by the filter, when the page is read.
package engagement
