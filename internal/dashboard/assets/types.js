// The shapes of the API's replies, for the type checker. No page loads this file.

/**
 * @typedef {object} Item
 * @property {number} rank
 * @property {string} item
 * @property {string} key
 * @property {number} approx_count
 * @property {number} max_count
 * @property {number} score
 * @property {number} [users]
 */

/**
 * @typedef {object} TopK
 * @property {string} category
 * @property {string} by
 * @property {boolean} exact
 * @property {string} start
 * @property {string} end
 * @property {number} [max_unlisted]
 * @property {Item[]} items
 * @property {boolean} [stale]
 * @property {boolean} [rebuilding]
 * @property {boolean} [unknown_category]
 */

/** @typedef {{title: string, terms: string[], users: number, started_at: string, tweets: Tweet[]}} Story */

/** @typedef {{start: string, approx_count: number, max_count: number}} Point */
/** @typedef {{step: string, points: Point[]}} ItemHistory */

/** @typedef {{type: 'hashtag' | 'link' | 'mention', start: number, end: number, value: string}} Entity */

/**
 * @typedef {object} Tweet
 * @property {string} id
 * @property {string} user_id
 * @property {string} text
 * @property {Entity[]} entities
 * @property {{url: string, type?: string, alt?: string}[]} media
 * @property {string} created_at
 * @property {string | null} edited_at
 * @property {Author} author
 * @property {'public' | 'followers'} visibility
 * @property {string | null} group
 * @property {string | null} reply_to
 * @property {Tweet | null} retweet_of
 * @property {Tweet | null} quote_of
 * @property {boolean} is_quote
 * @property {number} retweet_count
 * @property {number} reply_count
 * @property {number} quote_count
 * @property {number} like_count
 * @property {Record<string, number>} reactions
 * @property {{liked: boolean, reaction: string | null, retweet_id: string | null, bookmarked: boolean}} [viewer]
 * @property {string} [reason]
 * @property {Tweet} [parent] The tweet that `reply_to` names. The page adds it.
 * @property {Group} [groupInfo] The group that `group` names. The page adds it.
 */

/** @typedef {{id: string, name: string, protected: boolean}} Author */
/** @typedef {{following: boolean, followed_by: boolean, requested: boolean, muted: boolean, blocked: boolean}} Relation */
/** @typedef {Author & {metadata: Record<string, unknown>, suspended: boolean, followers: number, following: number, tweets: number, viewer?: Relation}} Profile */
/** @typedef {{id: string, name: string, owner: string | null, private: boolean, members: number, tweets: number, viewer?: {member: boolean}}} Group */

/**
 * @typedef {object} Notice A notification.
 * @property {string} id
 * @property {string} key
 * @property {'like' | 'retweet' | 'follow' | 'request' | 'reply' | 'quote' | 'mention'} type
 * @property {Tweet | null} tweet
 * @property {string[]} actors
 * @property {number} actor_count
 * @property {string} created_at
 * @property {boolean} read
 */

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string} role
 * @property {number} uptime_seconds
 * @property {string} store
 * @property {{up: boolean, used_memory_bytes: number, refusal?: string}} redis
 * @property {{up: boolean, writable: boolean}} database
 * @property {{up?: boolean, consumer_up?: boolean}} kafka
 * @property {{configured: number, usable: number}} replicas
 * @property {Record<'disk_full' | 'archive_missing' | 'archive_claimed_elsewhere' | 'redis_claimed_elsewhere', boolean>} storage
 * @property {Record<'events' | 'tweets' | 'deliveries' | 'fold' | 'fanout', number>[]} recent
 * @property {{memory_bytes: number, goroutines: number}} process
 * @property {Record<'requests' | 'cache_hits' | 'cache_misses', number>} counters
 * @property {{fold: number, fanout: number, archive: number}} lag_seconds
 * @property {number} open_streams
 * @property {boolean} rebuilding
 */

export {};
