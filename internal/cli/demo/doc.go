// Package demo feeds a running server made-up traffic, through its public API.
//
// Two generators run from one seed. The first makes a small community of named users: their follows,
// tweets and retweets (social.go, lines.go), the stories that they tell (news.go), and their profiles,
// groups, replies and likes (community.go). It ends with a scene that has one of everything a user can
// do (scene.go, acts.go).
//
// The second makes events in a few categories and countries (events.go, topics.go, scopes.go). Their
// rates are a function of time alone: a daily cycle, a slow wave that reorders the ranks, and a burst.
// Because the past and the present come from that one function, the backfilled week is a true baseline,
// and a burst leads the rising list. fill.go sends the past, and flow.go the present.
//
// Every user id begins with demo_, and every link is to example.com.
package demo
