import { call } from '../api.js';
import { subject, windows } from './view.js';

/** @import { Item, TopK } from '../types.js' */
/** @import { View } from './view.js' */

// Deep enough that an item climbing from just below the list is not called new.
const depth = 100;

/**
 * Returns how far back ranks are compared.
 * @param {View} view
 */
export function lookBack(view) {
  return windows[view.window].minutes > 60 ? { minutes: 60, name: 'an hour ago' } : { minutes: 5, name: '5 minutes ago' };
}

/**
 * Tells how each item's rank has changed. The earlier list comes from the
 * server, once a minute, so changes show from the first load and every reader
 * sees the same ones.
 */
export function rankMoves() {
  /** @type {Map<string, number> | undefined} */
  let earlier;
  let readAt = '';

  return {
    /**
     * Returns the places climbed, 'new', or 0 while that is unknown.
     * @param {Item} item
     * @returns {number | 'new'}
     */
    of(item) {
      if (!earlier) return 0;
      const rank = earlier.get(item.key);
      return rank === undefined ? 'new' : rank - item.rank;
    },

    clear() {
      earlier = undefined;
      readAt = '';
    },

    /**
     * @param {View} view
     * @param {TopK} top
     * @param {AbortSignal} signal
     */
    async refresh(view, top, signal) {
      if (readAt === top.end || top.items.length === 0) return;
      /** @param {string} time */
      const back = (time) => new Date(Date.parse(time) - lookBack(view).minutes * 60_000).toISOString();
      const query = { ...subject(view), by: view.by, k: depth, start: back(top.start), end: back(top.end) };
      /** @type {TopK} */
      const past = await call('GET', 'topk', { query, signal });
      earlier = new Map(past.items.map((item) => [item.key, item.rank]));
      readAt = top.end;
    },
  };
}
