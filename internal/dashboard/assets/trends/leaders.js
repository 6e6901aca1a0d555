// The short lists under the ranking: the most liked tweets and the most shared links.

import { call } from '../api.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { counted } from '../format.js';
import { icon } from '../icons.js';
import { panel } from '../panel.js';
import { card, outsideLink } from '../parts.js';
import { keyedRows } from '../rows.js';
import { itemName, tweetsBehind } from './names.js';
import { sample } from './sample.js';
import { caveat } from './words.js';

/** @import { Item, TopK, Tweet } from '../types.js' */
/** @import { View } from './view.js' */

/** @typedef {{item: Item, name: string, tweet?: Tweet}} Leader */

const lists = [
  { id: 'liked', title: 'Most liked tweets', category: 'tweet:like', unit: 'like', empty: 'No public tweet was liked in this window. Like one on the Timeline page.' },
  { id: 'links', title: 'Most shared links', category: 'tweet:link', unit: 'tweet', empty: 'No public tweet had a link in this window. Post one on the Timeline page.' },
];

/** @param {string} unit */
function leaderRow(unit) {
  const [what, total] = [el('div'), el('span', { class: 'hint' })];
  return {
    node: el('li', {}, what, total),
    /** @param {Leader} leader */
    show({ item, name, tweet }) {
      redraw(what, name, () => [tweet ? sample(tweet) : outsideLink(item.key, el('span', { class: 'avatar' }, icon('link')), isolated(name))]);
      setText(total, counted(item.approx_count, unit) + (item.max_count > item.approx_count ? ' or more' : ''));
    },
  };
}

/**
 * @param {View} view
 * @param {AbortSignal} signal
 */
export function leaderPanels(view, signal) {
  return lists.map(({ id, title, category, unit, empty }) => {
    const [list, note] = [el('ol', { class: 'leaders', id }), el('p', { class: 'hint' })];
    const show = keyedRows(list, (/** @type {Leader} */ { item }) => item.key, () => leaderRow(unit));
    const { node, reset } = panel(signal, {
      name: title,
      everyMs: 5000,
      body: [list, note],
      async read(run) {
        /** @type {TopK} */
        const top = await call('GET', 'topk', { query: { category, window: view.window, k: 5 }, signal: run });
        return { top, tweets: await tweetsBehind(category, top.items.map(({ key }) => key), run) };
      },
      draw({ top, tweets }) {
        show(top.items.map((item) => ({ item, name: itemName(category, item, tweets), tweet: tweets.get(item.key) })));
        setText(note, top.items.length > 0 ? '' : empty);
        return caveat(top);
      },
    });
    return { node: card(id, title, node), reset };
  });
}
