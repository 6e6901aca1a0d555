// Package hashtag reads a tweet's text as people see it. It finds the hashtags and the links, measures
// the length, and folds all the ways of writing a word into one form.
//
// Hashtags follow the rules of Twitter's twitter-text. A # inside a URL starts no tag, and a URL counts
// as a fixed length, so the package finds URLs too, with or without a scheme. It departs from
// twitter-text in two ways: a URL's path may be in any script, and a tag loses the invisible characters
// that shape none of its letters. Every function takes time in proportion to its input.
//
// What Fold returns is stored, as the keys of counts and in the search index, and what NormalLink
// returns is stored as the keys of counts. A change to either would split an item's history in two.
package hashtag
