// Package timeline is the backend of a social feed, as a library. It needs PostgreSQL or SQLite,
// and a Redis client. [Open] returns a [Service], and any number of services may share one
// database and one Redis.
//
// # What it does
//
//   - Tweets: [Service.Publish] stores a tweet, a reply or a quote. See also [Service.Retweet],
//     [Service.Edit] and [Service.Delete].
//   - Reading: [Service.Home], [Service.UserTweets], [Service.Get], [Service.Replies],
//     [Service.Thread] and [Service.Search]. A [Query] selects a page of a list.
//   - Live events: [Service.Stream] and [Service.StreamEvents].
//   - Relations: [Service.Follow], [Service.Mute] and [Service.Block]. A protected user accepts a
//     request with [Service.AcceptFollower].
//   - Users: [Service.SetProfile], [Service.Suspend] and [Service.Erase].
//   - Likes and bookmarks: [Service.Like] and [Service.Bookmark].
//   - Groups, lists and followed hashtags: [Service.SetGroup], [Service.AddToList] and [Service.FollowTag].
//   - Notifications: [Service.Notifications] and [Service.MarkRead].
//   - Recommendations: [Service.ForYou] ranks tweets, and [Service.Suggestions] ranks accounts to follow.
//   - Bulk data: [Service.ImportTweets], [Service.ExportTweets], and similar methods for users, relations,
//     groups, members, likes, bookmarks, lists and followed hashtags.
//   - Trends: the package keeps none itself. It hands hashtags and retweets to [Options.Hook], and
//     links, phrases and likes to [Options.Tally]. [Service.Sample] returns tweets behind the phrases.
//   - Operations: [Service.Ping], [Service.Stats] and [Service.Pools].
//
// # Who sees what
//
// The service that Open returns sees everything and may do anything. [Service.As] returns a service
// that reads as one user, the viewer, and leaves out whatever that user may not see. The package
// authenticates nobody: it trusts the user ids that it is given.
//
// # Consistency
//
// SQL is the truth, and Redis is a cache that may be lost at any moment. Every write appends to a
// change log in SQL, whose entries are numbered in commit order. Every instance follows that log, so
// a read reflects each write that was acknowledged before the read began. Notifications, the
// counts of Options.Tally and the order of recommendations lag a little, and [Service.Sync] waits for them.
//
// A poll id is a position in the log. A poll or a resumed stream therefore gets exactly the tweets
// that were committed later, whatever the order of their ids.
//
// # Reading the code
//
// This package holds the types that callers see, checks their input and encodes the answers. The
// packages under internal do the work, and each has a doc.go that explains it:
//
//	write       commits every change
//	store       holds every SQL statement
//	changelog   follows the log, and keeps its newest entries in memory
//	fanout      applies the log to the home timelines in Redis
//	homecache   holds the Redis keys and scripts of those timelines
//	search      indexes the log's tweets, and answers queries
//	notify      makes notifications from the log
//	tally       counts links, phrases and likes from the log
//	privacy     decides who sees a tweet
//	feed        builds pages
//	stream      serves live streams
//	tweetcache  caches tweets and profiles in memory
//	engagement  keeps recent likes and retweets in memory
//	rank        scores tweets and accounts by that engagement
//
// The packages batch, check, cursor, snowflake and span are small helpers that the others share.
// To follow a tweet from its author to a reader, read write, then fanout, then feed.
package timeline
