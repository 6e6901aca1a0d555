// Package tweetcache keeps in memory what the pages of many readers share. It has three LRU caches:
//
//   - Tweets holds tweets, already encoded as JSON, with their counts of likes.
//   - Accounts holds the profiles of users and groups.
//   - Authors holds the newest tweet ids of pulled authors, whose tweets fan-out does not deliver.
//
// Each cache observes the change log, and drops or updates whatever a change makes wrong. A load from
// SQL can race with such a change. So a load notes the log's head before its query, and checks its result
// against the changes after that head before it keeps the result.
package tweetcache
