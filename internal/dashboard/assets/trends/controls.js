import { el, redraw } from '../dom.js';
import { builtIn, titleOf } from './names.js';
import { rankings, sizes, windows } from './view.js';

/** @import { View } from './view.js' */

/**
 * Returns the controls that choose a view: `window` for the whole page, and `list` for the ranking.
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
    return el('fieldset', { class: name }, el('legend', { class: 'label' }, title), el('div', { class: 'segments' }, ...radios));
  };

  const category = el('select', { id: 'category' });
  category.addEventListener('change', () => choose({ category: category.value }));

  /** @param {string[]} categories */
  function offer(categories) {
    const names = [...new Set([...builtIn.keys(), ...[view.category, ...categories].sort()])];
    // Replacing the options would close the menu under the reader's hand.
    redraw(category, names, () => names.map((name) => el('option', { value: name, selected: name === view.category }, titleOf(name))));
  }
  offer([]);

  return {
    offer,
    window: el('div', { class: 'controls' }, segments('window', 'Window', Object.keys(windows))),
    list: el(
      'div',
      { class: 'controls' },
      el('div', { class: 'chevron' }, el('label', { class: 'label', for: 'category' }, 'Category'), category),
      segments('by', 'Ranking', Object.keys(rankings), (by) => rankings[by].label),
      segments('k', 'Top', sizes),
    ),
  };
}
