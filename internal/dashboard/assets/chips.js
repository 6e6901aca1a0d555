import { actionButton } from './action.js';
import { el, setText } from './dom.js';
import { icon } from './icons.js';
import { panel } from './panel.js';
import { keyedRows } from './rows.js';

/** @import { Task } from './action.js' */

/**
 * @typedef {object} Chip
 * @property {string} key
 * @property {string} name
 * @property {string} [link]
 * @property {{verb: string, task: Task}} [removal]
 */

const pageSize = 50;

/** @param {Chip} chip */
function chipRow({ name, link, removal }) {
  const label = `${removal?.verb} ${name}`;
  const button = removal && actionButton({ title: label, 'aria-label': label }, removal.task, icon('close'));
  return { node: el('li', {}, el(link ? 'a' : 'span', { href: link, dir: 'auto', title: name }, name), button) };
}

/**
 * Returns a panel of short names, each of which may be a link and have a button that takes it off.
 * @param {AbortSignal} signal
 * @param {object} spec
 * @param {string} spec.id
 * @param {string} spec.name
 * @param {string} spec.empty What it says when there are none.
 * @param {(limit: number, signal: AbortSignal) => Promise<{items: Chip[], more: boolean}>} spec.read
 * @param {(chips: Chip[]) => void} [spec.drawn]
 */
export function chipPanel(signal, { id, name, empty, read, drawn }) {
  let limit = pageSize;
  const list = el('ul', { class: 'chips', id });
  const show = keyedRows(list, (/** @type {Chip} */ chip) => `${chip.key} ${chip.name}`, chipRow);
  const note = el('p', { class: 'hint' });
  const more = actionButton({ class: 'button quiet' }, async () => void (limit += pageSize), 'Show more');
  return panel(signal, {
    name,
    body: [note, list, more],
    read: (run) => read(limit, run),
    draw(page) {
      show(page.items);
      setText(note, page.items.length > 0 ? '' : empty);
      more.hidden = !page.more;
      drawn?.(page.items);
    },
  });
}
