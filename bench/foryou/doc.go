// Package foryou measures how well For you predicts what people go on to share, on the two logs of
// shares in ../shared/data/shares. Its baselines are the newest tweets, and popularity with decay.
//
// Each log is cut at a fraction of its length. What came before the cut is imported into the timeline
// library: an item's first share becomes a tweet, and its other shares become retweets. The benchmark
// then takes each user who shares one of those tweets in the next 10% of the log, and compares those
// shares with the user's first ten tweets of For you.
//
//	go test ./bench/foryou -run '^$' -bench . -benchtime 1x
//
// The constants of the ranking were chosen at the cuts 0.5 and 0.6. Tune them with -cut 0.6, and use
// the default cut only for the published figures, which are in docs/for-you.md.
package foryou
