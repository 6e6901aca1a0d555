// Package formats turns the JSON records of Twitter, Mastodon and Bluesky into rows to import.
//
// Each format has an adapter in a file of its own: a function that returns the rows of one record, or nil if
// the record is not of its format. Read picks the adapters to try by the record's keys. One record can give
// several rows, such as a retweet, its original and the profiles of both authors.
package formats
