// Over HTTP/1.1 a browser opens six connections to a server for all its tabs
// together, and a stream holds one for good. So only the two visible tabs that
// were used last have a stream, and the others poll.

const mostStreams = 2;
const tab = Math.random();

/**
 * Calls `start` whenever this tab's turn begins, with a signal that ends with
 * the turn, and `yielded` when other tabs have taken it.
 * @param {AbortSignal} signal
 * @param {(turn: AbortSignal) => void} start
 * @param {() => void} yielded
 */
export function takeTurns(signal, start, yielded) {
  const channel = new BroadcastChannel('trendline.streams');
  /** @type {Set<number>} The tabs that have claimed a stream since this one did. */
  const later = new Set();
  /** @type {AbortController | undefined} */
  let turn;

  function end() {
    turn?.abort();
    turn = undefined;
    yielded();
  }

  function claim() {
    if (document.hidden) return end();
    later.clear();
    channel.postMessage(tab);
    if (turn) return;
    turn = new AbortController();
    start(AbortSignal.any([signal, turn.signal]));
  }

  channel.addEventListener('message', ({ data }) => later.add(data).size >= mostStreams && end(), { signal });
  document.addEventListener('visibilitychange', claim, { signal });
  addEventListener('focus', claim, { signal });
  signal.addEventListener('abort', () => channel.close());
  claim();
}
