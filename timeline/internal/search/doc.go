// Package search keeps the search index, and finds the tweets that match a query.
//
// # The index
//
// A term is the hash of a token. A row of the index is a block: a term, and the ids
// of up to 128 tweets that have it (block.go). A consumer of the change log indexes
// published tweets in batches, so that a common word costs a row for many tweets
// (index.go). An import indexes its own tweets. A search reads the few tweets that
// the consumer has yet to reach, and so finds a tweet at once (search.go).
//
// Homes find the tweets of followed hashtags in the same index, through a cache (tags.go).
//
// # Text
//
// Tokens are made here, not in SQL, so that both stores agree and every script works.
// Text is folded as hashtags are and cut into units:
//
//   - a word, in scripts that put spaces between words;
//   - one character with its marks, in those that do not (Chinese, Japanese,
//     Thai and their neighbours), and in Korean, whose particles join the word;
//   - one emoji, symbol or punctuation mark.
//
// A term matches where its units stand in a row. So "covid" finds "#COVID-19",
// "c++" does not find "c", and "東京" is found inside a sentence. A space in a
// phrase passes over punctuation: "hello world" finds "Hello, world".
//
// The tokens of a text are its units, each pair of neighbouring characters, and its
// hashtags, all without accents (accents.go). A query with accents is told from one
// without when the candidates are checked against their text (match.go).
//
// # Reindexing
//
// Tokens are stored, and the first release stored them with their accents. Its tweets
// whose tokens may differ are listed as outdated, until their terms have been replaced
// (reindex.go). Meanwhile a search looks up both forms of each token, and also reads
// the next few thousand outdated tweets.
package search
