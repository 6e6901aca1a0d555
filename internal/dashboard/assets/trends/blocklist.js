import { call } from '../api.js';
import { el, setText } from '../dom.js';
import { attempt, explain } from '../notices.js';
import { chip, inlineForm, showChips } from '../parts.js';
import { restartable } from '../poll.js';

/** @import { View } from './view.js' */

/**
 * Returns the panel of the items that are blocked in the view's category.
 * @param {View} view
 * @param {AbortSignal} signal
 * @param {() => void} changed
 */
export function blocklistPanel(view, signal, changed) {
  const list = el('ul', { class: 'chips', id: 'blocked' });
  const note = el('p', { class: 'hint' });
  const { input, node: entry } = inlineForm({ id: 'block-item', placeholder: 'Item to block', 'aria-label': 'Item to block' }, 'Block', (item) => block(item));

  const load = restartable(signal, async (run) => {
    const { category } = view;
    /** @type {string[]} */
    let keys = [];
    let hint = 'A blocked item is still counted, but no list shows it.';
    try {
      keys = (await call('GET', 'blocklist', { query: { category }, signal: run })).items;
    } catch (error) {
      hint = explain(error);
    }
    if (run.aborted) return;
    setText(note, hint);
    const chips = keys.map((key) => {
      const name = category === 'hashtag' ? `#${key}` : key;
      return chip(el('bdi', {}, name), `Unblock ${name}`, () => change('DELETE', key, 'Unblocked ', name));
    });
    showChips(list, chips, input);
  });

  /**
   * @param {'PUT' | 'DELETE'} method
   * @param {string} item
   * @param {string} done
   * @param {string} name
   */
  function change(method, item, done, name) {
    return attempt(async () => {
      await call(method, 'blocklist', { query: { category: view.category, item } });
      if (input.value === item) input.value = '';
      changed();
      load();
    }, done, el('bdi', {}, name));
  }

  /** @type {(item: string, name?: string) => Promise<void>} */
  const block = (item, name = item) => change('PUT', item, 'Blocked ', name);

  return { node: el('section', { class: 'card panel' }, el('h2', {}, 'Blocked'), note, list, entry), load, block };
}
