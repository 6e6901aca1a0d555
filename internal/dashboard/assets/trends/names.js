// What the items of the built-in categories stand for.

import { shortLink } from '../format.js';
import { nameOf } from '../person.js';
import { readTweets } from '../reads.js';

/** @import { Tweet } from '../types.js' */

/** The titles of the categories that every server has. */
export const builtIn = new Map([
  ['hashtag', 'Hashtags'],
  ['tweet:link', 'Links'],
  ['tweet:like', 'Liked tweets'],
  ['retweet', 'Retweets'],
]);

/** @param {string} category */
export const titleOf = (category) => builtIn.get(category) ?? (category === 'tweet:phrase' ? 'Phrases' : category);

/** @param {string} category */
const holdsTweets = (category) => category === 'retweet' || category === 'tweet:like';

// A server key sees every tweet unless it reads as a user. This one follows nobody, so it sees only what is public.
const stranger = `stranger${Math.random()}`;

/**
 * Reads the public tweets behind some keys, if the category's items are tweets' ids.
 * @param {string} category
 * @param {string[]} keys
 * @param {AbortSignal} signal
 */
export function tweetsBehind(category, keys, signal) {
  return readTweets(holdsTweets(category) ? keys : [], { query: { viewer: stranger }, signal });
}

/**
 * Returns the words for an item.
 * @param {string} category
 * @param {{key: string, item?: string}} item A list gives `item`, which is how people spell it.
 * @param {Map<string, Tweet>} tweets
 */
export function itemName(category, { key, item }, tweets) {
  const tweet = tweets.get(key);
  if (tweet) return `${nameOf(tweet.author)}: ${tweet.text || 'a tweet without text'}`;
  if (holdsTweets(category)) return `A tweet that is deleted or hidden (${key})`;
  if (category === 'tweet:link') return shortLink(key);
  return item ?? (category === 'hashtag' ? `#${key}` : key);
}
