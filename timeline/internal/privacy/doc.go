// Package privacy decides who sees a tweet. Every page, lookup, list, stream and notification asks
// Circle.Sees, where a Circle is the viewer's relations. The trends ask Public.
//
// Several accounts can have a say in who sees a tweet: its author, the author of each tweet above it in
// its thread, and its group. Each of them puts a gate before the tweet, and is that gate's keeper. A
// viewer must pass all the gates to see the tweet.
//
//	A gate is     when                                          and lets through
//	closed        its keeper is suspended, or is a group        nobody
//	              that is being deleted
//	restricted    its keeper is protected or a private group,   the keeper, and the keeper's
//	              or wrote for followers only                   followers or members
//	open          otherwise                                     everybody
//
// No gate lets through a viewer who blocks its keeper or is blocked by its keeper. A tweet is public
// when all its gates are open. A retweet also stands behind the gates of its original, and is seen only
// while the original is public.
//
// For example, when Bob replies to Ada, whose account is protected, only Ada and her followers see the reply.
package privacy
