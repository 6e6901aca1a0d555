// The lists of tweets that the timeline page can show.

import { call, ifMissing, path } from '../api.js';
import { readGroups, readPages, readTweets } from '../reads.js';
import { tweetCard } from './tweet.js';

/** @import { Options } from '../api.js' */
/** @import { Tweet } from '../types.js' */
/** @import { Source } from './feed.js' */

/** @typedef {Source<Tweet>['read']} Read */

/**
 * Gives each tweet its parent and its group, of which the API sends only the ids.
 * @param {string} viewer
 * @param {Read} read
 * @returns {Read}
 */
function withContext(viewer, read) {
  return async (limit, signal) => {
    const page = await read(limit, signal);
    // A stale page means that the database is down, so these reads would fail.
    if (page.stale) return page;
    const originals = page.items.map((entry) => entry.retweet_of ?? entry);
    const parents = await readTweets(originals.flatMap((tweet) => tweet.reply_to ?? []), { query: { viewer }, signal });
    const groups = await readGroups(originals.flatMap((tweet) => tweet.group ?? []), signal);
    for (const tweet of originals) [tweet.parent, tweet.groupInfo] = [parents.get(tweet.reply_to ?? ''), groups.get(tweet.group ?? '')];
    return page;
  };
}

/**
 * @param {string} viewer
 * @param {Read} read
 * @param {Node} empty
 * @returns {Source<Tweet>}
 */
export function tweets(viewer, read, empty) {
  return { noun: 'tweet', read: withContext(viewer, read), empty, key: ({ id }) => id, row: (tweet) => tweetCard(tweet, viewer), own: (tweet) => tweet.user_id === viewer };
}

/**
 * @param {() => string} route Throws for a name that no URL can hold.
 * @param {Options['query']} query
 * @returns {Read}
 */
export function paged(route, query = {}) {
  return async (limit, signal) => readPages(route(), 'tweets', limit, { query, signal });
}

/**
 * For you is ranked anew by each request, and leaves out what the reader has
 * liked. So its order is read once, and after that only its tweets are.
 * @param {string} viewer
 * @returns {Read}
 */
export function ranked(viewer) {
  /** @type {Tweet[]} */
  let order = [];
  return async (limit, signal) => {
    if (order.length === 0) order = (await readPages(path`users/${viewer}/for-you`, 'tweets', 200, { signal })).items;
    const first = order.slice(0, limit);
    const found = await readTweets(first.map(({ id }) => id), { query: { viewer }, signal });
    const items = first.flatMap(({ id, reason }) => {
      const tweet = found.get(id);
      return tweet ? { ...tweet, reason } : [];
    });
    return { items, more: order.length > limit };
  };
}

/**
 * Reads a tweet with those above it.
 * @param {string} id
 * @param {string} viewer
 * @returns {Read}
 */
export function ancestry(id, viewer) {
  return async (_limit, signal) => {
    const options = { query: { viewer }, signal };
    const tweet = (await readTweets([id], options)).get(id);
    const above = tweet?.reply_to ? await call('GET', path`tweets/${id}/thread`, options).catch(ifMissing(null)) : null;
    return { items: [...(above?.tweets ?? []), ...(tweet ? [tweet] : [])], more: false };
  };
}

/**
 * Makes a list that does not exist an empty one.
 * @param {Read} read
 * @returns {Read}
 */
export function orEmpty(read) {
  return (limit, signal) => read(limit, signal).catch(ifMissing({ items: [], more: false }));
}
