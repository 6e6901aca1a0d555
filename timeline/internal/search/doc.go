// Package search keeps the search index, and finds the tweets that match a query.
//
// # The index
//
// The index is an inverted index in SQL. Its key, called a term, is the hash of a token. Each row is a
// block, which holds a term and the ids of up to 128 tweets that have it (block.go).
//
// A consumer of the change log indexes published tweets in batches, so that a common word costs one row
// for many tweets (index.go). An import indexes its own tweets. A search also reads the few tweets that
// the consumer has not reached yet, so it finds a tweet as soon as that is published (search.go).
//
// Home timelines find the tweets of followed hashtags in the same index, through a cache (tags.go).
//
// # Queries
//
// A query is parsed into conditions (query.go and term.go). A plan picks the few lists of the index that
// are likely to be shortest (plan.go). The tweets in all those lists are only candidates, and each one
// is then checked against its own text (match.go).
//
// # Text
//
// Tokens are made here and not in SQL, so that both databases agree and every writing system works.
// Text is case-folded as hashtags are, and cut into units (units.go). A unit is one of these:
//
//   - a word, in scripts that put spaces between words;
//   - one character with its marks, in scripts that do not (Chinese, Japanese, Thai and their
//     neighbours), and in Korean, whose particles join the word;
//   - one emoji, symbol or punctuation mark.
//
// A word or phrase of a query matches where its units appear in a row. So "covid" finds "#COVID-19",
// "c++" does not find "c", and "東京" is found inside a sentence. A space in a phrase passes over
// punctuation, so "hello world" finds "Hello, world".
//
// The tokens of a text are its units, each pair of neighbouring characters, and its hashtags, all
// without accents (accents.go). Accents in a query count only when the candidates are checked.
//
// # Reindexing
//
// The first release stored tokens with their accents. Those of its tweets whose tokens may now differ
// are listed as outdated until their terms have been replaced (reindex.go). Meanwhile a search looks up
// both forms of each token, and also reads the next few thousand outdated tweets.
package search
