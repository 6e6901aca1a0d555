// Package tally counts the links, phrases and likes of public tweets, outside the transactions that write them.
//
// It is a consumer of the change log, and a change only tells it which tweets to look at. Each tweet has
// stored rows, called tallies, that record what the tweet has been counted for. The consumer compares
// those with what the tweet should count for now, takes back the old counts and adds the new ones. It does
// so in the transaction that stores the new tallies and its own position. A publish, an edit, a delete,
// an import and a change of privacy are therefore all handled alike, and nothing is counted twice.
//
// A tweet has up to three tallies. Each holds the scopes that it counts in, and a source, which is the
// text from which the counted items can be made again:
//
//   - For links, the source is the normalised links.
//   - For phrases, the source is the tweet's text. The row is deleted after phrase.Life.
//   - For likes, the source is the tweet's id, or is empty while the tweet is not public.
//
// A like counts in the minute in which it was made. The number of each tweet's likes is also stored by
// minute (likes.go), so that all of them can be taken back at once, or counted again.
//
// The tallies of phrases double as a list of recent public tweets, which stories take a sample of (sample.go).
package tally
