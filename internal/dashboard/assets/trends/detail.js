import { actionButton } from '../action.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { bounds, compact, count } from '../format.js';
import { icon } from '../icons.js';
import { figure, outsideLink } from '../parts.js';
import { avatar, byline } from '../person.js';
import { href } from '../route.js';
import { keyedRows } from '../rows.js';
import { setBlocked } from './blocklist.js';
import { historyChart } from './chart.js';
import { titleOf } from './names.js';

/** @import { Item, ItemHistory, Tweet } from '../types.js' */

/**
 * @typedef {object} Selection
 * @property {string} category
 * @property {string} key
 * @property {string} name
 * @property {boolean} blocked
 * @property {Item} [item] Absent once it has left the list.
 * @property {Tweet} [tweet]
 * @property {ItemHistory} [history]
 */

/**
 * Returns the link to more about an item, if there is any.
 * @param {Selection} selection
 */
function onward({ category, key, name, tweet }) {
  /** @type {(params: Record<string, string>) => HTMLElement} */
  const timeline = (params) => el('a', { href: href('timeline', params) }, icon(tweet ? 'speech' : 'search'), tweet ? 'Open tweet' : 'Find tweets');
  if (tweet) return timeline({ tweet: key });
  if (category === 'tweet:link') return outsideLink(key, icon('link'), 'Open link');
  if (category === 'tweet:phrase') return timeline({ q: `"${key}"` });
  return category === 'hashtag' ? timeline({ q: name }) : undefined;
}

/**
 * Returns the card of one item. Another item gets another card, so Block can only mean this one.
 * @param {Selection} selection
 */
function itemCard(selection) {
  const [rank, title] = [el('p', { class: 'label' }), el('div')];
  const [total, people, score] = [el('dd'), el('dd'), el('dd')];
  const [peopleFigure, scoreFigure] = [figure('People', people), figure('Score', score)];
  const figures = el('dl', { class: 'figures' }, figure('Count', total), peopleFigure, scoreFigure);
  const chart = historyChart();
  const link = onward(selection);
  link?.classList.add('button');
  const verb = el('span');
  const block = actionButton({ id: 'block', class: 'button danger' }, () => setBlocked(selection, !selection.blocked), icon('block'), verb);

  return {
    node: el('section', { class: 'card detail', 'aria-label': 'Selected item' }, rank, title, figures, chart.node, el('div', { class: 'actions' }, link, block)),
    /** @param {Selection} next */
    show(next) {
      const { category, name, item, tweet, history, blocked } = (selection = next);
      setText(rank, blocked ? 'Blocked' : item ? `No. ${item.rank} in ${titleOf(category)}` : 'Not in this list now');
      setText(verb, blocked ? 'Unblock' : 'Block');
      redraw(title, [name, tweet?.author], () => [
        tweet && el('p', { class: 'byline' }, avatar(tweet.author), ...byline(tweet.author, href('timeline', { of: tweet.user_id }))),
        el('h2', { class: tweet && 'words' }, isolated(tweet?.text || name)),
      ]);
      chart.show(history);
      figures.classList.toggle('past', !item);
      if (!item) return;
      setText(total, bounds(item));
      setText(people, `≈ ${count(item.users ?? 0)}`);
      setText(score, compact(item.score));
      peopleFigure.hidden = !item.users;
      scoreFigure.hidden = item.score === item.approx_count || item.score === item.users;
    },
  };
}

/** Returns the place of the selected item's card. */
export function detailPanel() {
  const node = el('div', { class: 'selection' });
  const show = keyedRows(node, (/** @type {Selection} */ { category, key }) => `${category} ${key}`, itemCard);
  return { node, show: (/** @type {Selection | undefined} */ selection) => show(selection ? [selection] : []) };
}
