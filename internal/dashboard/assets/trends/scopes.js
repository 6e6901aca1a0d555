import { call, ifMissing, path } from '../api.js';
import { el, form, isolated, redraw } from '../dom.js';
import { panel } from '../panel.js';

/** @import { Item } from '../types.js' */
/** @import { View } from './view.js' */

/**
 * Reads the categories, the combinations of fields that one of them is counted
 * by, and some scopes to offer. The API does not list a field's values, so
 * those come from a category with the field's name, if there is one.
 * @param {string} category
 * @param {AbortSignal} signal
 */
async function readChoices(category, signal) {
  /** @type {{categories: string[]}} */
  const { categories } = await call('GET', 'categories', { signal });
  const settings = categories.includes(category) ? await call('GET', path`categories/${category}`, { signal }).catch(ifMissing(null)) : null;
  /** @type {string[][]} */
  const combinations = settings?.scopes ?? [];
  const [field] = combinations.find((fields) => fields.length === 1 && categories.includes(fields[0])) ?? [];
  /** @type {Item[]} */
  const values = field ? (await call('GET', 'topk', { query: { category: field, window: '24h', k: 6 }, signal })).items : [];
  return { categories, combinations, offers: values.map(({ item }) => item).sort().map((value) => [field, value]) };
}

/**
 * Returns the bar that narrows the ranking to a scope. It is empty for a category that has none.
 * @param {View} view
 * @param {AbortSignal} signal
 * @param {(change: Partial<View>) => void} choose
 * @param {(categories: string[]) => void} found
 */
export function scopeBar(view, signal, choose, found) {
  const bar = form({ class: 'scopes', 'aria-label': 'Scope' }, () => {
    const filled = [...bar.querySelectorAll('input')].map((input) => [input.name, input.value.trim()]).filter(([, value]) => value);
    narrow(new URLSearchParams(filled).toString());
  });

  function mark() {
    for (const button of bar.querySelectorAll('button[value]')) button.ariaPressed = String(button.getAttribute('value') === view.scope);
    for (const input of bar.querySelectorAll('input')) input.value = new URLSearchParams(view.scope).get(input.name) ?? '';
  }

  /** @param {string} scope */
  function narrow(scope) {
    choose({ scope });
    mark();
  }

  /** @type {(scope: string, name: string) => HTMLElement} */
  const offer = (scope, name) => el('button', { type: 'button', class: 'pill', value: scope, onclick: () => narrow(scope) }, isolated(name));

  return panel(signal, {
    name: 'Categories',
    body: [bar],
    read: (run) => readChoices(view.category, run),
    draw({ categories, combinations, offers }) {
      found(categories);
      const fields = [...new Set([...combinations.flat(), ...new URLSearchParams(view.scope).keys()])];
      const title = `Counted by ${combinations.map((names) => names.join(' with ')).join('; or ')}`;
      redraw(bar, [view.category, fields, offers], () => {
        queueMicrotask(mark);
        if (fields.length === 0) return [];
        return [
          el('span', { class: 'label' }, 'Scope'),
          offer('', 'All'),
          ...offers.map((pair) => offer(new URLSearchParams([pair]).toString(), pair[1])),
          el('span', { class: 'inline' }, ...fields.map((name) => el('input', { name, title, placeholder: name, 'aria-label': name, autocapitalize: 'off' })), el('button', { class: 'button' }, 'Apply')),
        ];
      });
    },
  });
}
