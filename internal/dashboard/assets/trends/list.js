import { el, fill, setText } from '../dom.js';
import { compact, count } from '../format.js';
import { keyedRows } from '../rows.js';
import { sparkline } from '../sparkline.js';

/** @import { Item, ItemHistory } from '../types.js' */

/**
 * @typedef {object} Line
 * @property {Item} item
 * @property {string} name
 * @property {number} scale The count that fills a bar.
 * @property {number | 'new'} move
 * @property {ItemHistory} [history]
 * @property {boolean} selected
 */

/**
 * Returns the table of ranked items. Its rows outlive each refresh, so focus
 * and hover stay where they are.
 * @param {(key: string) => void} select
 */
export function trendTable(select) {
  const body = el('tbody');
  const showRows = keyedRows(body, (/** @type {Line} */ line) => line.item.key, (line) => trendRow(() => select(line.item.key)));
  const titles = { rank: 'Rank', name: 'Item', spark: 'History', people: 'People', total: 'Count' };
  const head = Object.entries(titles).map(([name, title]) => el('th', { class: name, scope: 'col' }, title));

  const node = el('table', { class: 'trends' }, el('thead', {}, el('tr', {}, ...head)), body);

  return {
    node,

    /** @param {Line[]} lines */
    show(lines) {
      node.classList.toggle('anonymous', !lines.some(({ item }) => item.users));
      showRows(lines);
    },
  };
}

/** @param {() => void} select */
function trendRow(select) {
  const rank = el('b');
  const move = el('span', { class: 'move', role: 'img' });
  const button = el('button', { type: 'button', dir: 'auto' });
  const spark = el('td', { class: 'spark' });
  const people = el('td', { class: 'people' });
  const low = el('b');
  const slack = el('span', { class: 'slack' });
  const bar = el('div', { class: 'range' }, el('i', { class: 'sure' }), el('i', { class: 'unsure' }));
  const node = el(
    'tr',
    { onclick: select },
    el('td', { class: 'rank' }, rank, move),
    el('th', { class: 'name', scope: 'row' }, button),
    spark,
    people,
    el('td', { class: 'total' }, slack, low, bar),
  );
  /** @type {ItemHistory | undefined} */
  let drawn;

  return {
    node,
    /** @param {Line} line */
    show({ item, name, history, selected, move: places, scale }) {
      const gap = item.max_count - item.approx_count;
      setText(rank, String(item.rank));
      showMove(move, places);
      setText(button, name);
      setText(people, item.users ? compact(item.users) : '–');
      setText(low, count(item.approx_count));
      setText(slack, gap > 0 ? `up to +${compact(gap)} ` : '');
      button.title = name;
      button.ariaPressed = String(selected);
      node.classList.toggle('selected', selected);
      bar.classList.toggle('exact', gap === 0);
      bar.style.setProperty('--sure-share', String(item.approx_count / scale));
      bar.style.setProperty('--unsure-share', String(gap / scale));
      if (history !== drawn) fill(spark, history && sparkline(settled(history)));
      drawn = history;
    },
  };
}

/**
 * @param {HTMLElement} node
 * @param {number | 'new'} places
 */
function showMove(node, places) {
  const way = places === 'new' ? 'new' : places > 0 ? 'up' : 'down';
  const size = places === 'new' ? '' : String(Math.abs(places));
  node.hidden = places === 0;
  node.dataset.way = way;
  node.ariaLabel = `${way} ${size}`.trim();
  setText(node, size || 'new');
}

/**
 * The last step is still filling. Drawn as it is, every line would end in a fall.
 * @param {ItemHistory} history
 */
function settled(history) {
  const counts = history.points.map((point) => point.approx_count);
  const [previous, last] = counts.slice(-2);
  return last < previous ? counts.slice(0, -1) : counts;
}
