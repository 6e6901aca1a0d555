// What the trends page says around its table.

import { serverURL } from '../api.js';
import { el } from '../dom.js';
import { demoCommand, emptyState } from '../empty.js';
import { count } from '../format.js';
import { savedKey } from '../saved.js';
import { lookBack } from './moves.js';
import { rankings, windows } from './view.js';

/** @import { TopK } from '../types.js' */
/** @import { View } from './view.js' */

/** @param {View} view */
export function subtitle(view) {
  return `${rankings[view.by].meaning} the last ${windows[view.window].name}.`;
}

/**
 * Returns how far the list can be trusted.
 * @param {TopK} top
 */
export function accuracy(top) {
  if (top.exact) return 'Counts are exact.';
  const bounded = top.items.some((item) => item.max_count > item.approx_count);
  const listed = bounded ? 'Each true count lies in its striped range.' : 'The listed counts are exact.';
  return top.max_unlisted === undefined ? listed : `${listed} No unlisted item is above ${count(top.max_unlisted)}.`;
}

/** @param {View} view */
export function movesLegend(view) {
  return `Arrows compare with ${lookBack(view).name}.`;
}

/**
 * Returns what to do about an empty list.
 * @param {View} view
 */
export function advice(view) {
  const period = `the last ${windows[view.window].name}`;
  if (view.by === 'rising') {
    return emptyState(
      'trend',
      `Nothing is rising in ${period}`,
      el('p', {}, 'An item rises when far more people use it than usually do. Rank by Count to see what is popular, or start a made-up burst:'),
      demoCommand(),
    );
  }
  const type = /^[\w.-]+$/.test(view.category) ? view.category : 'hashtag';
  const curl = [
    `curl ${serverURL}/v1/events`,
    savedKey.get() && '-H "Authorization: Bearer $TRENDLINE_API_KEY"',
    '-H "Content-Type: application/json"',
    `-d '{"type": "${type}", "item_id": "hello"}'`,
  ];
  return emptyState(
    'trend',
    `Nothing was counted in ${period}`,
    el('p', {}, 'Choose a longer window, or fill this server with made-up traffic:'),
    demoCommand(),
    el('p', {}, 'Or send an event of your own. It shows here within seconds.'),
    el('pre', {}, curl.filter(Boolean).join(' \\\n  ')),
  );
}
