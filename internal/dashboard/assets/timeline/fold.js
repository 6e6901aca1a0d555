import { el } from '../dom.js';

/**
 * Returns a side panel. Where it would push the tweets off a narrow screen, it
 * starts folded to its heading.
 * @param {string} name
 * @param {Node[]} heading
 * @param {Node[]} body
 */
export function fold(name, heading, ...body) {
  return el(
    'details',
    { class: `card fold ${name}`, open: matchMedia('(min-width: 861px)').matches },
    el('summary', { class: 'chevron' }, ...heading),
    el('div', { class: 'panel' }, ...body),
  );
}
