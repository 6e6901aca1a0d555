// Package feed answers reads. Every feed is sources, one filter and an order.
//
// The filter is Sift (viewer.go): it gathers the viewer's relations, and lets the package
// privacy decide. Complete (complete.go) then adds quotes, likes and the viewer's own state.
//
// Most feeds are newest first. A source gives candidates as a span: an unbroken run of ids
// down to a stated floor, so sources combine by span.Merge. fill (page.go) loads the
// candidates, filters them, and asks for more until the page is full.
//
//	Feed          Sources
//	Home          the cached timeline, the log's tail, pulled authors; below them, SQL;
//	              and followed hashtags (tags.go)
//	A user's list its members' tweets in SQL (userlists.go)
//	User, group   one account's tweets in SQL
//	Search        the index, and what it has yet to reach
//
// Lists in any other order are filled by gather (list.go): replies, likes, bookmarks,
// people and notifications.
//
// For you (foryou.go) is in the order that the package rank gives, and its cursor holds that order.
//
// # A home page
//
// A page reads the reader's timeline and view from Redis, and then refreshes the
// change log. Concurrent pages share both round trips, and those of Complete, so a page
// runs no SQL of its own. The timeline says up to which change it is complete, and the tail has the rest.
//
// A timeline is void once the reader's relations have changed, or history has been
// imported for one of its authors. Fan-out drops it before moving the mark past that
// change, and until then the reader sees the change in the tail. So no invalidation
// can be lost. The next read rebuilds the timeline (rebuild.go).
package feed
