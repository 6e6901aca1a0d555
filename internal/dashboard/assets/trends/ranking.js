import { call } from '../api.js';
import { reporter } from '../connection.js';
import { el, redraw, setText } from '../dom.js';
import { panel } from '../panel.js';
import { poll, restartable } from '../poll.js';
import { blocklistPanel } from './blocklist.js';
import { detailPanel } from './detail.js';
import { historyCache } from './histories.js';
import { trendTable } from './list.js';
import { rankMoves } from './moves.js';
import { itemName, tweetsBehind } from './names.js';
import { subject } from './view.js';
import { accuracy, advice, caveat, movesLegend } from './words.js';

/** @import { Item, TopK, Tweet } from '../types.js' */
/** @import { View } from './view.js' */

const everyMs = 2000;

/**
 * Returns the ranked list of the view, and beside it the selected item and the blocked ones.
 * @param {View} view
 * @param {AbortSignal} signal
 * @param {(key: string) => void} selected Called when the reader selects an item.
 */
export function ranking(view, signal, selected) {
  /** @type {{top: TopK, tweets: Map<string, Tweet>} | undefined} */
  let latest;
  /** @type {Pick<Item, 'key'> | undefined} It changes only by the reader's hand, even if it leaves the list. */
  let chosen = view.item ? { key: view.item } : undefined;
  /** @type {Set<string>} */
  let blocked = new Set();
  let wakeExtras = () => {};

  const [histories, moves, detail, table] = [historyCache(), rankMoves(), detailPanel(), trendTable(select)];
  const [trust, legend, vacancy] = [el('span'), el('span'), el('div')];
  const listing = el('div', {}, table.node, el('p', { class: 'legend' }, trust, legend));

  function draw() {
    if (!latest) return;
    const { top, tweets } = latest;
    const { category } = view;
    chosen ??= top.items[0];
    const item = top.items.find(({ key }) => key === chosen?.key);
    chosen = item ?? chosen;
    const scale = Math.max(...top.items.map((entry) => entry.max_count));
    table.show(top.items.map((entry) => ({ item: entry, name: itemName(category, entry, tweets), scale, move: moves.of(entry), history: histories.get(entry.key), selected: entry === item })));
    detail.show(chosen && { category, key: chosen.key, name: itemName(category, chosen, tweets), item, tweet: tweets.get(chosen.key), history: histories.get(chosen.key), blocked: blocked.has(chosen.key) });
    listing.hidden = top.items.length === 0;
    redraw(vacancy, listing.hidden && [view, top.unknown_category], () => [listing.hidden && advice(view, top)]);
  }

  // The list is useful without its histories and arrows, so it does not wait for them.
  const restartExtras = restartable(signal, (run) => {
    const report = reporter(run);
    /** @param {boolean} behind */
    const tell = (behind) => {
      report(behind ? 'Delayed' : 'Live');
      setText(legend, behind ? 'Histories and arrows may be out of date.' : movesLegend(view));
    };
    const read = async () => {
      if (!latest || latest.top.stale) return;
      const reads = await Promise.allSettled([histories.refresh(view, latest.top, chosen?.key ?? '', run, draw), moves.refresh(view, latest.top, run).then(draw)]);
      if (!run.aborted) tell(reads.some(({ status }) => status === 'rejected'));
    };
    tell(false);
    wakeExtras = poll(run, everyMs, read, () => {});
  });
  restartExtras();

  const list = panel(signal, {
    name: 'Trends',
    everyMs,
    body: [listing, vacancy],
    async read(run) {
      const { category, window, by, k } = view;
      /** @type {TopK} */
      const top = await call('GET', 'topk', { query: { ...subject(view), window, by, k }, signal: run });
      return { top, tweets: await tweetsBehind(category, [...top.items, chosen ?? []].flat().map(({ key }) => key), run) };
    },
    draw(reply) {
      latest = reply;
      draw();
      wakeExtras();
      setText(trust, accuracy(reply.top));
      return caveat(reply.top);
    },
    doubt: () => setText(trust, 'These counts may be out of date.'),
  });

  const blocklist = blocklistPanel(view, signal, (keys) => {
    if (keys.size > 0 || blocked.size > 0) moves.clear();
    blocked = keys;
    draw();
  });

  /** @param {string} key */
  function select(key) {
    chosen = { key };
    selected(key);
    draw();
    wakeExtras();
    // On a narrow screen the card is below the list.
    detail.node.scrollIntoView({ block: 'nearest' });
  }

  return {
    list: list.node,
    side: el('div', { class: 'stack' }, detail.node, blocklist.node),
    /** @param {Partial<View>} change What the reader has just changed in the view. */
    reset(change) {
      latest = undefined;
      if (!view.item) chosen = undefined;
      detail.show(undefined);
      moves.clear();
      if (!change.by && !change.k) histories.clear();
      if (change.category) {
        blocked = new Set();
        blocklist.reset();
      }
      restartExtras();
      list.reset();
    },
  };
}
