// Package trending finds the leading items of any event stream, over any window from a minute to a
// week, in fixed memory on a plain Redis.
//
// It needs only a go-redis client. Any number of engines, in any number of processes, may share one
// Redis and prefix.
//
// Each event names an item in a category, such as one video among videos. A category can also be
// counted by scope, which is a set of values for the events' fields, such as one country (see
// Engine.SetCategory). The counts of a category or scope are kept in buckets: one Redis sorted set of
// bounded size for each minute, and one for each hour.
//
// # Promises
//
// The true count of a listed item lies between ApproxCount and MaxCount, and no unlisted item exceeds
// MaxUnlisted. These bounds hold always, and not only with some probability. While a window's distinct
// items fit in one bucket, every count is exact. An event shows within two seconds, or within ten if it
// is stamped more than two minutes ago. Neither memory nor the work of any one script grows with the
// rate of events or the number of distinct items.
//
// An event is counted once, however many of Redis's replies are lost. But a crash of the process loses
// the last few seconds of events, and what Redis loses stays lost. The Trendline server runs this same
// engine over a log in SQL, and so loses neither.
//
// # Design
//
// Add sums its events into one record of a log. In the background, the records pass through a count-min
// sketch and a heap, which send only the increments of the leading items on to the buckets.
//
// A list by count or by decay is made in Redis, by a script that takes a weighted ZUNIONSTORE of the
// buckets' leading members. Some lists, such as those by ByRising, need whole buckets. For those the
// engine caches copies of the buckets, fetches the ones that have changed, and adds them up itself
// (list.go). All callers share each answer for a moment, so a thousand readers cost Redis no more than
// one (top.go, view.go).
//
// docs/ranking.md explains the rankings and the bounds, and docs/lua.md the keys.
package trending
