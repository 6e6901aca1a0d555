// Reads that take more than one request.

import { call, ifMissing, path } from './api.js';

/** @import { Options } from './api.js' */
/** @import { Group, Profile, Tweet } from './types.js' */

const largestPage = 200;
const groupKeptMs = 60_000;

/** @type {Map<string, {group: Group | undefined, until: number}>} */
const knownGroups = new Map();

/**
 * Reads the first `limit` entries of a paged list.
 * @param {string} route
 * @param {string} field The member of the reply that holds them.
 * @param {number} limit
 * @param {Options} options
 * @returns {Promise<{items: any[], more: boolean, stale: boolean}>}
 */
export async function readPages(route, field, limit, { query, signal }) {
  /** @type {any[]} */
  const items = [];
  let [cursor, stale] = [null, false];
  // A page may be empty and still have a cursor, so the requests are bounded too.
  for (let left = Math.ceil(limit / 20); left > 0 && items.length < limit; left--) {
    const page = await call('GET', route, { query: { ...query, cursor, limit: Math.min(limit - items.length, largestPage) }, signal });
    items.push(...page[field]);
    stale ||= Boolean(page.stale);
    cursor = page.next_cursor;
    if (!cursor) break;
  }
  return { items, more: Boolean(cursor), stale };
}

/**
 * @template {{id: string}} T
 * @param {'tweets' | 'users'} route
 * @param {string[]} ids
 * @param {Options} options
 * @returns {Promise<Map<string, T>>}
 */
async function readMany(route, ids, { query, signal }) {
  const found = new Map();
  // Fifty of the longest ids still fit in a URL.
  for (let left = [...new Set(ids)]; left.length > 0; ) {
    const reply = await call('GET', route, { query: { ...query, ids: left.splice(0, 50).join() }, signal });
    for (const entry of reply[route]) found.set(entry.id, entry);
  }
  return found;
}

/**
 * Reads tweets by id, without the deleted and the hidden.
 * @param {string[]} ids
 * @param {Options} options
 * @returns {Promise<Map<string, Tweet>>}
 */
export function readTweets(ids, options) {
  return readMany('tweets', ids.filter((id) => /^[1-9]\d{0,18}$/.test(id) && BigInt(id) < 2n ** 63n), options);
}

/**
 * Reads profiles by id, without those who block the viewer.
 * @param {string[]} ids
 * @param {Options} options
 */
export async function readProfiles(ids, options) {
  /** @type {Map<string, Profile>} */
  const found = await readMany('users', ids.filter((id) => !id.includes(',')), options);
  for (const id of ids.filter((other) => other.includes(','))) {
    const profile = await call('GET', path`users/${id}`, options).catch(ifMissing(null));
    if (profile) found.set(id, profile);
  }
  return found;
}

/**
 * Reads groups by id. Each costs a request, so it is kept for a minute.
 * @param {string[]} ids
 * @param {AbortSignal} signal
 */
export async function readGroups(ids, signal) {
  for (const id of ids) {
    if (Date.now() < (knownGroups.get(id)?.until ?? 0)) continue;
    const group = await call('GET', path`groups/${id}`, { signal }).catch(ifMissing(undefined));
    knownGroups.set(id, { group, until: Date.now() + groupKeptMs });
  }
  return new Map(ids.map((id) => [id, knownGroups.get(id)?.group]));
}
