// Package span holds the order of a feed: stretches of tweet ids, newest first,
// and how several of them merge into one.
package span
