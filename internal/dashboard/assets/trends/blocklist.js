import { inlineForm } from '../action.js';
import { call } from '../api.js';
import { chipPanel } from '../chips.js';
import { isolated } from '../dom.js';
import { card } from '../parts.js';
import { itemName, tweetsBehind } from './names.js';

/** @import { View } from './view.js' */

/**
 * Blocks or unblocks an item, and returns the words that say so.
 * @param {{category: string, key: string, name: string}} item
 * @param {boolean} blocked
 */
export async function setBlocked({ category, key, name }, blocked) {
  await call(blocked ? 'PUT' : 'DELETE', 'blocklist', { query: { category, item: key } });
  return [blocked ? 'Blocked ' : 'Unblocked ', isolated(name)];
}

/**
 * Returns the panel of the items that are blocked in the view's category.
 * @param {View} view
 * @param {AbortSignal} signal
 * @param {(keys: Set<string>) => void} changed Called when the blocked keys differ from those before.
 */
export function blocklistPanel(view, signal, changed) {
  /** @type {string | undefined} */
  let known;
  /** @type {string[]} */
  let keys = [];
  const chips = chipPanel(signal, {
    id: 'blocked',
    name: 'Blocked items',
    empty: 'A blocked item is still counted, but no list shows it.',
    async read(limit, run) {
      const { category } = view;
      keys = (await call('GET', 'blocklist', { query: { category }, signal: run })).items;
      const tweets = await tweetsBehind(category, keys.slice(0, limit), run);
      const items = keys.slice(0, limit).map((key) => {
        const name = itemName(category, { key }, tweets);
        return { key: `${category} ${key}`, name, removal: { verb: 'Unblock', task: () => setBlocked({ category, key, name }, false) } };
      });
      return { items, more: keys.length > limit };
    },
    drawn() {
      const state = JSON.stringify([view.category, keys]);
      if (state !== known) changed(new Set(keys));
      known = state;
    },
  });
  const field = { id: 'block-item', placeholder: 'Item to block', 'aria-label': 'Item to block' };
  const entry = inlineForm(field, 'Block', (key) => setBlocked({ category: view.category, key, name: key }, true));
  return { node: card('blocklist', 'Blocked', chips.node, entry), reset: chips.reset };
}
