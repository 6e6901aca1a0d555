// Package story groups rising phrases, hashtags and links into stories.
//
// The trends say which terms are rising, but not which of them belong together. For that, a Finder
// reads a bounded sample of the window's public tweets, and takes these steps:
//
//  1. It leaves out the tweets that hold a blocked term, and what a tweet has copied from an earlier one (copies.go).
//  2. It describes each tweet as a vector of its rising terms. A term weighs more the further it is above
//     its usual level, and the fewer tweets have it (corpus.go).
//  3. It clusters the vectors by their cosine. A cluster starts from the tweets of one term, and clusters that
//     point the same way are merged (cluster.go).
//  4. A cluster becomes a story if some terms are mostly its own. So a word that is everywhere is in no
//     story, even before there is a history to show that it is common (story.go).
//  5. The title is the longest run of words that most writers of its leading phrase share (title.go).
//
// Nothing here is particular to one language. docs/stories.md has the measured quality.
package story
