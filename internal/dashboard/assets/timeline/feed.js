import { call, Problem } from '../api.js';
import { el, fill, setText } from '../dom.js';
import { ago } from '../format.js';
import { banner, explain } from '../notices.js';
import { poll, restartable } from '../poll.js';
import { followHome } from './stream.js';
import { tweetCard } from './tweet.js';

/** @import { Tweet, TweetPage } from '../types.js' */
/** @import { Source } from './sources.js' */

// Past this many arrivals the feed starts over, so a tab left open stays small.
const mostArrivals = 200;
const timesEveryMs = 30_000;
const retryMs = 2000;

/**
 * Returns a paged list of tweets, newest first.
 * @param {Source} source
 * @param {string} viewer
 * @param {AbortSignal} signal
 * @param {() => void} wrote Called when the viewer has added or deleted a tweet.
 */
export function feed(source, viewer, signal, wrote) {
  /** @type {string | null} */
  let cursor = null;
  let arrivals = 0;
  /** @type {Tweet[]} Arrivals kept back so as not to move what is being read. */
  let held = [];
  /** The ids deleted here, which a reply already under way may still hold. */
  const gone = new Set();
  let run = signal;

  const notice = banner();
  const list = el('div', { class: 'tweets', 'aria-busy': 'true' });
  const vacancy = el('div', { hidden: true }, source.empty);
  const news = el('button', { type: 'button', class: 'button primary news', hidden: true, onclick: release });
  const more = el('button', { type: 'button', class: 'button more', hidden: true, onclick: older }, 'Show older tweets');
  const cards = () => [...list.querySelectorAll('article')];

  /** @param {Tweet} tweet */
  function insert(tweet) {
    // Ids pass 2^53, and tweets can arrive out of order.
    const next = cards().find((card) => BigInt(card.dataset.id ?? 0) <= BigInt(tweet.id));
    if (next?.dataset.id === tweet.id || gone.has(tweet.id) || gone.has(tweet.retweet_of?.id)) return undefined;
    vacancy.hidden = true;
    return list.insertBefore(tweetCard(tweet, viewer, { added, deleted }), next ?? null);
  }

  /** @param {Tweet} tweet */
  function added(tweet) {
    if (source.showsOwn) insert(tweet)?.classList.add('fresh');
    wrote();
  }

  /** @param {Tweet} tweet */
  function deleted(tweet) {
    for (const card of cards()) if (card.dataset.id === tweet.id || card.dataset.original === tweet.id) card.remove();
    gone.add(tweet.id);
    showVacancy();
    wrote();
  }

  /** A page of a search may be empty and still have a cursor, and then there may be matches yet. */
  function showVacancy() {
    vacancy.hidden = list.hasChildNodes() || Boolean(cursor);
  }

  /** @param {Tweet} tweet */
  function arrived(tweet) {
    if (cards().some((card) => card.dataset.id === tweet.id) || held.some(({ id }) => id === tweet.id)) return;
    if (++arrivals <= mostArrivals) held.push(tweet);
    const reading = list.getBoundingClientRect().top < 0 || list.querySelector(':focus-visible, footer:hover');
    if (!reading) return showHeld();
    news.hidden = false;
    setText(news, held.length === 1 ? '1 new tweet' : `${held.length}${arrivals > mostArrivals ? '+' : ''} new tweets`);
  }

  function showHeld() {
    news.hidden = true;
    if (arrivals > mostArrivals) reload();
    else for (const tweet of held.splice(0)) insert(tweet)?.classList.add('fresh');
  }

  function release() {
    showHeld();
    scrollTo(0, 0);
  }

  /** @param {string | null} from */
  async function read(from) {
    /** @type {TweetPage} */
    const page = await call('GET', source.route(), { query: { ...source.query, cursor: from }, signal: run });
    if (!from) fill(list);
    page.tweets.forEach(insert);
    cursor = page.next_cursor;
    list.ariaBusy = 'false';
    more.hidden = !cursor;
    showVacancy();
    notice.clear();
    return page;
  }

  async function older() {
    try {
      await read(cursor);
    } catch (error) {
      if (!run.aborted) notice.show('error', 'Older tweets cannot be read.', explain(error));
    }
  }

  const reload = restartable(signal, (next) => {
    [run, arrivals, held, news.hidden] = [next, 0, [], true];
    const settled = new AbortController();
    const start = async () => {
      const page = await read(null);
      settled.abort();
      if (!page.poll_id) return;
      const failed = () => notice.show('warning', 'Live updates have stopped.', 'Reconnecting. No tweet will be missed.');
      followHome(viewer, page.poll_id, next, { tweet: arrived, opened: notice.clear, failed });
    };
    poll(AbortSignal.any([next, settled.signal]), retryMs, start, (error) => {
      const refused = error instanceof Problem && error.status >= 400 && error.status < 500 && error.status !== 429;
      if (refused) settled.abort();
      list.ariaBusy = 'false';
      notice.show('error', 'Tweets cannot be read.', explain(error) + (refused ? '' : ' Trying again.'));
    });
  });

  reload();
  const timer = setInterval(() => list.querySelectorAll('time').forEach((time) => setText(time, ago(time.dateTime))), timesEveryMs);
  signal.addEventListener('abort', () => clearInterval(timer));

  return { node: el('div', { class: 'feed' }, notice.node, el('div', { class: 'news-rail' }, news), list, vacancy, more), added, reload };
}
