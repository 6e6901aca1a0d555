// Package feed makes pages of tweets. Every feed is sources, one filter and an order.
//
// A source gives candidates as a span: an unbroken run of ids down to a stated floor.
// The order is newest first, so sources combine by span.Merge. fill (page.go) loads
// the candidates, filters them, and asks for more until the page is full.
//
//	Feed     Sources                                  Filter
//	Home     the cached timeline, the log's tail,     the reader's view
//	         pulled authors; below them, SQL
//	User     one author's tweets in SQL               none
//	Search   the index, and what it has yet to reach  none: the source checks the text
//
// # A home page
//
// A page reads the reader's timeline and view from Redis, and then refreshes the
// change log. Concurrent pages share both round trips, so a page runs no SQL of its
// own. The timeline says up to which change it is complete, and the tail has the rest.
//
// A timeline is void once the reader's relations have changed, or history has been
// imported for one of its authors. Fan-out drops it before moving the mark past that
// change, and until then the reader sees the change in the tail. So no invalidation
// can be lost. The next read rebuilds the timeline (rebuild.go).
package feed
