// Package story groups rising phrases, hashtags and links into stories.
//
// A term is a phrase, a hashtag or a link. It is rising when many more people use it than usually do.
// Package trending says which terms are rising, but not which of them belong together. To find that
// out, a Finder reads a bounded sample of the window's public tweets (gather.go), and takes these
// steps:
//
//  1. It leaves out the tweets that hold a blocked term, and those that nearly copy an earlier tweet. A
//     passage that a longer tweet has pasted counts for less (copies.go).
//  2. It describes each tweet as a vector of its rising terms and, for context, its other words and
//     hashtags. A term weighs more the fewer tweets have it, and the further it is above its usual
//     level (corpus.go).
//  3. It clusters the vectors by their cosine similarity. A cluster starts from the tweets of one term,
//     and clusters with similar centroids are merged (cluster.go).
//  4. It makes a story of each cluster that holds most of the tweets of some rising terms. So a word
//     that is used everywhere is in no story, even before there is a history to show that the word is
//     common (story.go).
//  5. It titles the story with the longest run of words around its leading phrase that many of that
//     phrase's writers share. A short title also gets the story's next terms (title.go).
//
// No step uses a dictionary or a list of stop words for any language. docs/stories.md has the measured
// quality.
package story
