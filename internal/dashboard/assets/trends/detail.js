import { el, setText } from '../dom.js';
import { bounds, compact, count } from '../format.js';
import { icon } from '../icons.js';
import { figure } from '../parts.js';
import { href } from '../route.js';
import { historyChart } from './chart.js';

/** @import { Line } from './list.js' */

/**
 * Returns the panel about the selected item.
 * @param {() => void} block Blocks that item.
 */
export function detailPanel(block) {
  const rank = el('p', { class: 'label' });
  const name = el('h2', { dir: 'auto' });
  const [total, people, score] = [el('dd'), el('dd'), el('dd')];
  const peopleFigure = figure('People', people);
  const scoreFigure = figure('Score', score);
  const chart = historyChart();
  const search = el('a', { class: 'button' }, icon('search'), 'Find tweets');
  const node = el(
    'section',
    { class: 'card detail', 'aria-label': 'Selected item', hidden: true },
    rank,
    name,
    el('dl', { class: 'figures' }, figure('Count', total), peopleFigure, scoreFigure),
    chart.node,
    el('div', { class: 'actions' }, search, el('button', { id: 'block', type: 'button', class: 'button danger', onclick: block }, icon('block'), 'Block')),
  );

  return {
    node,
    /**
     * @param {Line | undefined} line
     * @param {string} category
     */
    show(line, category) {
      node.hidden = !line;
      if (!line) return;
      const { item, caption, history } = line;
      setText(rank, `No. ${item.rank} in ${category}`);
      setText(name, caption ?? item.item);
      setText(total, bounds(item));
      setText(people, `≈ ${count(item.users ?? 0)}`);
      setText(score, compact(item.score));
      peopleFigure.hidden = !item.users;
      scoreFigure.hidden = item.score === item.approx_count;
      search.hidden = category !== 'hashtag';
      search.href = href('timeline', { q: item.item });
      chart.show(history);
    },
  };
}
