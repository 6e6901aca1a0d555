// A list of tweets or notifications. Each refresh reads it again as far as it is
// shown, so what was deleted, edited, hidden or counted anew is never left behind.

import { el, setText } from '../dom.js';
import { rest } from '../focus.js';
import { counted } from '../format.js';
import { panel } from '../panel.js';
import { keyedRows } from '../rows.js';
import { streamEvents } from './stream.js';

/** @import { Row } from '../rows.js' */

/**
 * @template T
 * @typedef {object} Source
 * @property {string} noun What one entry is called.
 * @property {(limit: number, signal: AbortSignal) => Promise<{items: T[], more: boolean, stale?: boolean}>} read
 * @property {(item: T) => string} key
 * @property {(item: T) => Row<T>} row
 * @property {Node} empty
 * @property {(item: T) => boolean} [own] Whether the reader made it, so that it is no news.
 * @property {number} [first] How many entries show at first.
 * @property {boolean} [costly] Whether it is read only now and then, and not on each of the stream's events.
 */

const pageSize = 20;
const mostHeld = 200;

/**
 * @template T
 * @param {Source<T>} source
 * @param {AbortSignal} signal
 */
export function feed(source, signal) {
  let wanted = source.first ?? pageSize;
  /** @type {{items: T[], more: boolean}} */
  let latest = { items: [], more: false };
  /** @type {Set<string>} */
  let shown = new Set();
  /** How many arrivals are kept back, so as not to move what is being read. */
  let held = 0;

  const list = el('div', { class: 'entries' });
  const showRows = keyedRows(list, source.key, source.row);
  const vacancy = el('div', {}, source.empty);
  const news = el('button', { type: 'button', class: 'button primary news', onclick: release });
  const more = el('button', { type: 'button', class: 'button more', onclick: extend }, 'Show more');
  const beingRead = () => list.getBoundingClientRect().top < 0 || list.querySelector(':focus-visible, footer:hover') !== null;

  /** @param {boolean} reading */
  function draw(reading) {
    const known = latest.items.map((item) => shown.has(source.key(item)));
    const arrivals = Math.max(0, known.indexOf(true));
    held = reading ? arrivals : 0;
    const end = Math.max(held + wanted, reading ? known.lastIndexOf(true) + 1 : 0);
    const items = latest.items.slice(held, end);
    const nodes = showRows(items);
    for (const node of nodes.slice(0, arrivals - held)) node.classList.add('fresh');
    shown = new Set(items.map(source.key));

    const unseen = latest.items.slice(0, held).filter((item) => !source.own?.(item)).length;
    setText(news, counted(unseen, `new ${source.noun}`));
    news.hidden = unseen === 0;
    more.hidden = !latest.more && end >= latest.items.length;
    // A page of a search may be empty and still have a cursor, and then there may be matches yet.
    vacancy.hidden = latest.items.length > 0 || latest.more;
    return nodes;
  }

  function release() {
    rest(draw(false)[0]);
    scrollTo(0, 0);
  }

  function extend() {
    const before = shown.size;
    wanted = Math.max(wanted, before) + pageSize;
    rest(draw(true)[before]);
    refresh();
  }

  const { node, refresh } = panel(signal, {
    name: `The ${source.noun}s`,
    everyMs: source.costly ? 15_000 : 5000,
    wakesOn: source.costly ? [] : streamEvents,
    body: [el('div', { class: 'news-rail' }, news), list, vacancy, more],
    // One page more than is shown leaves room for arrivals, and lets "Show more" answer at once.
    read: (run) => source.read(Math.min(held, mostHeld) + Math.max(wanted, shown.size) + pageSize, run),
    draw(page) {
      latest = page;
      draw(beingRead());
      return page.stale ? ['This page is stale.', 'The database is down, so it was made from the cache.'] : undefined;
    },
  });
  node.classList.add('feed');
  return node;
}
