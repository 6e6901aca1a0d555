import { call } from '../api.js';

/** @import { Item, ItemHistory, TopK } from '../types.js' */
/** @import { View } from './view.js' */

const listedEveryMs = 30_000;
const selectedEveryMs = 4000;
const atOnce = 4;

/**
 * Keeps the history of each listed item. Each costs a request, so it is read
 * again only when the item's count or the minute has changed, and then rarely.
 */
export function historyCache() {
  /** @type {Map<string, {history: ItemHistory, state: string, at: number}>} */
  const entries = new Map();

  return {
    /** @param {string} key */
    get: (key) => entries.get(key)?.history,

    clear: () => entries.clear(),

    /**
     * Reads the histories that are due, calling `arrived` after each few.
     * @param {View} view
     * @param {TopK} top
     * @param {Item | undefined} selected
     * @param {AbortSignal} signal
     * @param {() => void} arrived
     */
    async refresh(view, top, selected, signal, arrived) {
      const items = [...new Set([selected ?? [], top.items].flat())];
      for (const key of entries.keys()) if (!items.some((item) => item.key === key)) entries.delete(key);

      /** @param {Item} item */
      const state = (item) => `${top.end} ${item.approx_count} ${item.max_count}`;
      const due = items.filter((item) => {
        const entry = entries.get(item.key);
        const everyMs = item === selected ? selectedEveryMs : listedEveryMs;
        return !entry || (entry.state !== state(item) && performance.now() - entry.at > everyMs);
      });
      /** @param {Item} item */
      const read = async (item) => {
        const query = { category: view.category, item: item.key, window: view.window };
        entries.set(item.key, { history: await call('GET', 'history', { query, signal }), state: state(item), at: performance.now() });
      };
      while (due.length > 0) {
        await Promise.all(due.splice(0, atOnce).map(read));
        arrived();
      }
    },
  };
}
