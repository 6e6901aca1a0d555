// Package rank scores tweets for For you, and accounts for who to follow. It does no I/O, reads
// no clock and decides nothing about privacy: its caller filters the peers and the results.
//
// A Graph joins users to the tweets that they wrote, liked or retweeted. Ranking is
// user-based collaborative filtering on it:
//
//  1. Graph.Similar and Graph.Followed find the reader's peers.
//  2. Graph.Rank gives each tweet a signal from 0 to 1 for each Reason. Its score is the
//     weighted sum of the signals, times the square root of its heat, which is its acts
//     with each one decayed by its age. The largest term of the sum is its reason.
//  3. Spread keeps the tweets of one author apart.
//
// Every step looks at a fixed number of edges, however large the graph is.
//
// To add a source of candidates, add a Reason with its weight, and pass its tweets to
// Graph.Rank as hints. docs/for-you.md has the formula, and how the constants were chosen.
package rank
