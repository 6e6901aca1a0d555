import { el, fill } from '../dom.js';
import { rankings, sizes, windows } from './view.js';

/** @import { View } from './view.js' */

/**
 * Returns the controls that choose a view.
 * @param {View} view
 * @param {(change: Partial<View>) => void} choose
 */
export function controls(view, choose) {
  /**
   * Radio buttons bring their own keyboard handling.
   * @param {keyof View} name
   * @param {string} title
   * @param {string[]} values
   * @param {(value: string) => string} label
   */
  const segments = (name, title, values, label = (value) => value) => {
    const radios = values.map((value) => {
      const onchange = () => choose({ [name]: value });
      return el('label', {}, el('input', { type: 'radio', name, value, checked: value === view[name], onchange }), label(value));
    });
    return el('fieldset', {}, el('legend', { class: 'label' }, title), el('div', { class: 'segments' }, ...radios));
  };

  const category = el('select', { id: 'category' });
  category.addEventListener('change', () => choose({ category: category.value }));

  /** @param {string[]} categories */
  function offer(categories) {
    const names = [...new Set(['hashtag', view.category, ...categories])].sort();
    // Replacing the options would close the menu under the reader's hand.
    if (names.join() === [...category.options].map((option) => option.value).join()) return;
    fill(category, ...names.map((name) => el('option', { value: name, selected: name === view.category }, name)));
  }
  offer([]);

  const node = el(
    'div',
    { class: 'controls' },
    el('div', { class: 'chevron' }, el('label', { class: 'label', for: 'category' }, 'Category'), category),
    segments('window', 'Window', Object.keys(windows)),
    segments('by', 'Ranking', Object.keys(rankings), (by) => rankings[by].label),
    segments('k', 'Top', sizes),
  );
  return { node, offer };
}
