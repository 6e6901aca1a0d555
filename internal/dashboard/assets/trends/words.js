// What the trends page says around its table.

import { serverURL } from '../api.js';
import { el } from '../dom.js';
import { demoCommand, emptyState } from '../empty.js';
import { count } from '../format.js';
import { savedKey } from '../saved.js';
import { lookBack } from './moves.js';
import { rankings, windows } from './view.js';

/** @import { Caveat } from '../panel.js' */
/** @import { TopK } from '../types.js' */
/** @import { View } from './view.js' */

/** @type {Record<string, string>} What feeds each category that only tweets count into. */
const sources = {
  retweet: 'Retweets of public tweets count here.',
  'tweet:like': 'Likes of public tweets count here.',
  'tweet:link': 'Links in public tweets count here.',
  'tweet:phrase': 'Phrases of public tweets count here, unless TRENDLINE_PHRASES is off.',
};

/** @param {View} view */
export function subtitle(view) {
  return `${rankings[view.by].meaning} the last ${windows[view.window].name}.`;
}

/**
 * Returns how far the list can be trusted.
 * @param {TopK} top
 */
export function accuracy(top) {
  if (top.stale) return 'These counts may be out of date.';
  if (top.rebuilding) return 'These counts may be too low.';
  if (top.exact) return 'Counts are exact.';
  const bounded = top.items.some((item) => item.max_count > item.approx_count);
  const listed = bounded ? 'Each true count lies in its striped range.' : 'The listed counts are exact.';
  if (top.by === 'users' || top.by === 'rising') return `${listed} People are estimated, and so is the order.`;
  return top.max_unlisted === undefined ? listed : `${listed} No unlisted item is above ${count(top.max_unlisted)}.`;
}

/**
 * Returns the warning that a reply about trends calls for, if any.
 * @param {{stale?: boolean, rebuilding?: boolean}} reply
 * @returns {Caveat | undefined}
 */
export function caveat({ stale, rebuilding }) {
  if (stale) return ['This list is stale.', 'Redis is not keeping up, so this is the last list it gave. Events are still stored, and will be counted.'];
  if (rebuilding) return ['Counts are being rebuilt.', 'They may be low until Redis is refilled from the log, newest first.'];
  return undefined;
}

/** @param {View} view */
export function movesLegend(view) {
  return `Arrows compare with ${lookBack(view).name}.`;
}

/**
 * Returns what to do about an empty list.
 * @param {View} view
 * @param {TopK} top
 */
export function advice(view, top) {
  const period = `the last ${windows[view.window].name}`;
  const [title, remedy] = [`Nothing was counted in ${period}`, 'Choose a longer window, or fill this server with made-up traffic:'];
  if (view.scope) {
    // These two rankings leave out items that were counted.
    const partial = view.by === 'rising' || view.by === 'users';
    return partial
      ? emptyState('trend', `Nothing in this scope ranks by ${rankings[view.by].label}`, el('p', {}, 'Rank by Count to see all that was counted in it.'))
      : emptyState('trend', 'Nothing was counted in this scope', el('p', {}, 'Values are compared exactly, so DE is not de. A scope counts from when it was declared.'));
  }
  if (Object.hasOwn(sources, view.category)) return emptyState('trend', title, el('p', {}, `${sources[view.category]} ${remedy}`), demoCommand());
  if (view.by === 'users' && !top.unknown_category) {
    return emptyState('trend', `No people were counted in ${period}`, el('p', {}, 'This ranking lists only items whose events say who sent them. Rank by Count to see all.'));
  }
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
    top.unknown_category && view.category !== 'hashtag' ? 'This category has had no events' : title,
    el('p', {}, remedy),
    demoCommand(),
    el('p', {}, 'Or send an event of your own. It shows here within seconds.'),
    el('pre', {}, curl.filter(Boolean).join(' \\\n  ')),
  );
}
