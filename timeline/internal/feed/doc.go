// Package feed answers reads. Every feed consists of some sources of candidates, one filter and an order.
//
// All feeds use Feeds.Filter (viewer.go), which gathers the viewer's relations and lets the package
// privacy decide what the viewer sees. Feeds.Complete (complete.go) then adds the quoted tweets, the
// counts of likes, and what the viewer has done with each tweet.
//
// Most feeds are newest first. Their sources return candidates as a span, which is an unbroken run of
// ids down to a stated floor, so span.Merge can combine several sources. Feeds.fill (page.go) loads the
// candidates, filters them, and asks for more until the page is full.
//
//	Feed           Sources
//	Home           the cached timeline, the log's tail, pulled authors and followed hashtags
//	               (tags.go); SQL for what is older than the caches
//	A user's list  its members' tweets in SQL (userlists.go)
//	User or group  one account's tweets in SQL (user.go)
//	Search         the index, and the tweets that are not indexed yet (search.go)
//
// Replies, likes, bookmarks, users and notifications have other orders, and list.gather (list.go) fills
// their pages. For you (foryou.go) is in the order that the package rank gives, and its cursor holds
// that order.
//
// # A home page
//
// Fan-out pushes most authors' tweets into their followers' timelines in Redis. The tweets of an author
// with very many followers are pulled instead: each page merges them in from a cache in memory.
//
// A page reads the reader's timeline and relations from Redis, and then refreshes the change log. The
// timeline says up to which change it is complete, and the log's tail supplies the rest (pending.go).
// Concurrent pages share both round trips, and those of Complete, so a page runs no SQL of its own.
//
// A cached timeline is void once the reader's relations have changed, or once history has been imported
// for one of its authors. Fan-out drops the timeline before it moves its mark past that change, and
// until then the reader finds the change in the tail. An invalidation can therefore never be lost. The
// next read rebuilds the timeline from SQL (rebuild.go).
//
// While SQL is down, a page can be built from the caches alone, if the options allow that (stale.go).
package feed
