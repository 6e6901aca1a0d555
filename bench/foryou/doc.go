// Package foryou measures how well For you predicts what people go on to share, on the two
// logs in ../shared/data/shares, beside the newest tweets and decayed popularity.
//
// A log is cut, and what came before the cut is imported into the timeline library: an item's
// first share is a tweet, and the others are its retweets. Each user who shares one of those
// tweets in the next 10% of the log is then given the first ten of For you.
//
//	go test ./bench/foryou -run '^$' -bench . -benchtime 1x
//
// The constants of the ranking were chosen at the cuts 0.5 and 0.6. Tune with -cut 0.6, and
// leave the default for the report. docs/for-you.md has the figures.
package foryou
