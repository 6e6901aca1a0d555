// Package search turns tweets into tokens for an index, and queries into the
// tokens to look up and an exact test for what the index returns. It is done
// here, not in SQL, so that both stores agree and every script works.
//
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
// The tokens of a text are its units, each pair of neighbouring characters, and
// its hashtags. They are stored, so a change to them needs the index rebuilt.
package search
