// Package rank scores tweets for the For you feed, and accounts for suggestions of whom to follow. It
// does no I/O, reads no clock and decides nothing about privacy: its caller filters the peers and the results.
//
// A Graph joins users to the tweets that they wrote, liked or retweeted, and each such edge is called
// an act. Ranking is user-based collaborative filtering on that graph:
//
//  1. Graph.Similar and Graph.Followed find the reader's peers: the users who act on the same tweets
//     as the reader, and the users whom the reader follows.
//  2. Graph.Rank gives each tweet a signal from 0 to 1 for each Reason. The tweet's score is the
//     weighted sum of those signals, times the square root of the tweet's heat. Heat is the number of
//     acts on the tweet, with each act decayed by its age. The largest term of the sum gives the
//     reason that the reader is shown.
//  3. Spread reorders the result to keep the tweets of one author apart.
//
// Every step looks at a bounded number of edges, however large the graph is.
//
// To add a source of candidates, add a Reason with its weight, and pass the source's tweets to
// Graph.Rank as hints. docs/for-you.md has the formula, and says how the constants were chosen.
package rank
