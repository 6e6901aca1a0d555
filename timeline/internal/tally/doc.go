// Package tally counts the links, phrases and likes of public tweets, off the commit path.
//
// It is a consumer of the change log. A change tells it only which tweets to look at. For each, it
// compares what the tweet should count for now with the tweet's tallies: stored rows that say what it
// has been counted for. It takes back the old and counts the new, in the transaction that stores
// the rows and the consumer's position. So a publish, an edit, a delete, an import and a
// change of privacy are all one case, and none is counted twice.
//
// A tweet has up to three tallies, each with a source and the scopes that it counts in:
//
//   - links: the source is the normalised links;
//   - phrases: the source is the text, and the row is deleted after phrase.Life;
//   - likes: the source is the tweet's id, or empty while the tweet is not public.
//
// A like counts in the minute in which it was made. Each liked tweet's likes are also stored by
// minute (likes.go), so that all of them can be taken back at once, or counted again.
//
// The tallies of phrases also list the recent public tweets, of which stories read a sample (sample.go).
package tally
