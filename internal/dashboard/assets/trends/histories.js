import { call } from '../api.js';
import { subject } from './view.js';

/** @import { ItemHistory, TopK } from '../types.js' */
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
     * @param {string} selected The key of an item, which need not be listed, or ''.
     * @param {AbortSignal} signal
     * @param {() => void} arrived
     */
    async refresh(view, top, selected, signal, arrived) {
      const listed = new Map(top.items.map((item) => [item.key, item]));
      const keys = new Set([selected, ...listed.keys()].filter(Boolean));
      for (const key of entries.keys()) if (!keys.has(key)) entries.delete(key);

      /** @param {string} key */
      const state = (key) => `${top.end} ${listed.get(key)?.approx_count} ${listed.get(key)?.max_count}`;
      const due = [...keys].filter((key) => {
        const entry = entries.get(key);
        const everyMs = key === selected ? selectedEveryMs : listedEveryMs;
        return !entry || (entry.state !== state(key) && performance.now() - entry.at > everyMs);
      });
      /** @param {string} key */
      const read = async (key) => {
        const query = { ...subject(view), item: key, window: view.window };
        entries.set(key, { history: await call('GET', 'history', { query, signal }), state: state(key), at: performance.now() });
      };
      while (due.length > 0) {
        await Promise.all(due.splice(0, atOnce).map(read));
        arrived();
      }
    },
  };
}
