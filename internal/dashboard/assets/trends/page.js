import { call } from '../api.js';
import { el, fill, setText } from '../dom.js';
import { banner, explain } from '../notices.js';
import { heading } from '../parts.js';
import { poll, restartable } from '../poll.js';
import { href } from '../route.js';
import { blocklistPanel } from './blocklist.js';
import { tweetCaptions } from './captions.js';
import { controls } from './controls.js';
import { detailPanel } from './detail.js';
import { historyCache } from './histories.js';
import { trendTable } from './list.js';
import { rankMoves } from './moves.js';
import { readView } from './view.js';
import { accuracy, advice, movesLegend, subtitle } from './words.js';

/** @import { TopK } from '../types.js' */
/** @import { View } from './view.js' */

const listEveryMs = 2000;
const categoriesEveryMs = 10_000;

/**
 * Returns the page of live trends.
 * @param {AbortSignal} signal
 * @param {URLSearchParams} params
 */
export function trendsPage(signal, params) {
  const view = readView(params);
  /** @type {TopK | undefined} */
  let top;
  const selected = () => top?.items.find((item) => item.key === view.item) ?? top?.items[0];

  const [histories, moves, captions] = [historyCache(), rankMoves(), tweetCaptions()];
  const restart = restartable(signal, (run) => poll(run, listEveryMs, () => refresh(run), failed));

  const lead = el('p', {}, subtitle(view));
  const notice = banner();
  const chooser = controls(view, choose);
  const table = trendTable(select);
  const [trust, legend] = [el('span'), el('span')];
  const listing = el('div', { hidden: true }, table.node, el('p', { class: 'legend' }, trust, legend));
  const vacancy = el('div');
  const card = el('section', { class: 'card ranking', 'aria-label': 'Ranking', 'aria-busy': 'true' }, listing, vacancy);
  const blocklist = blocklistPanel(view, signal, () => {
    moves.clear();
    restart();
  });
  const detail = detailPanel(() => {
    const item = selected();
    if (item) blocklist.block(item.key, item.item);
  });

  function draw() {
    if (!top) return;
    const chosen = selected();
    const lines = top.items.map((item) => ({
      item,
      caption: captions.get(item.key),
      move: moves.of(item),
      history: histories.get(item.key),
      selected: item === chosen,
    }));
    card.ariaBusy = 'false';
    detail.node.inert = false;
    listing.hidden = lines.length === 0;
    vacancy.hidden = lines.length > 0;
    if (!vacancy.hasChildNodes() && lines.length === 0) fill(vacancy, advice(view));
    table.show(lines);
    detail.show(lines.find((line) => line.selected), top.category);
    setText(trust, accuracy(top));
    setText(legend, movesLegend(view));
  }

  /** @param {AbortSignal} run */
  async function refresh(run) {
    const { category, window, by, k } = view;
    /** @type {TopK} */
    const latest = await call('GET', 'topk', { query: { category, window, by, k }, signal: run });
    top = latest;
    if (latest.stale) notice.show('warning', 'This list is stale.', 'Redis is not answering, so this is the last list it gave. Events are still stored, and will be counted.');
    else if (latest.rebuilding) notice.show('warning', 'Counts are being rebuilt.', 'Redis lost data. Counts may be low until it is refilled from the log, newest first.');
    else notice.clear();
    draw();
    if (latest.stale) return;
    // The list is useful without these, and the next round asks again.
    await Promise.allSettled([
      histories.refresh(view, latest, selected(), run, draw),
      moves.refresh(view, latest, run).then(draw),
      captions.refresh(latest, run).then(draw),
    ]);
  }

  /** @param {unknown} error */
  function failed(error) {
    notice.show('error', 'Trends cannot be read.', `${explain(error)} Trying again.`);
    card.ariaBusy = 'true';
  }

  /** @param {Partial<View>} change */
  function choose(change) {
    Object.assign(view, change, change.category && { item: '' });
    history.replaceState(null, '', href('trends', view));
    top = undefined;
    card.ariaBusy = 'true';
    detail.node.inert = true;
    setText(lead, subtitle(view));
    fill(vacancy);
    moves.clear();
    if (change.category || change.window) histories.clear();
    if (change.category) {
      captions.clear();
      blocklist.load();
    }
    restart();
  }

  /** @param {string} key */
  function select(key) {
    view.item = key;
    history.replaceState(null, '', href('trends', view));
    draw();
    // On a narrow screen the panel is below the list.
    detail.node.scrollIntoView({ block: 'nearest' });
  }

  restart();
  blocklist.load();
  const readCategories = async () => chooser.offer((await call('GET', 'categories', { signal })).categories);
  // The list fails for the same reason, and says why.
  poll(signal, categoriesEveryMs, readCategories, () => {});

  return el(
    'div',
    {},
    heading('Trends', lead, chooser.node),
    notice.node,
    el('div', { class: 'trends-layout' }, card, el('div', { class: 'stack' }, detail.node, blocklist.node)),
  );
}
