// Listens to a home's server-sent events. An event only wakes the panels that
// it concerns, which then read the present state, so a missed one loses nothing.
// EventSource cannot send an Authorization header, and a key does not belong in
// a URL, so this uses fetch.

import { path, send } from '../api.js';
import { reporter } from '../connection.js';
import { banner } from '../notices.js';
import { wakePanels } from '../panel.js';
import { poll } from '../poll.js';
import { takeTurns } from './turns.js';

export const streamEvents = ['tweet', 'update', 'delete', 'notification'];

const reconnectMs = 1000;
// The server sends a heartbeat every 15 seconds.
const silenceMs = 20_000;

/**
 * Yields the names of the events in each piece that arrives, until the stream ends or falls silent.
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
async function* listen(viewer, signal) {
  const silence = new AbortController();
  let watchdog = setTimeout(() => silence.abort(), silenceMs);
  try {
    const options = { query: { events: streamEvents.join() }, signal: AbortSignal.any([signal, silence.signal]) };
    const { body } = await send('GET', path`users/${viewer}/home/stream`, options);
    if (!body) return;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => silence.abort(), silenceMs);
      const lines = (unfinished + piece.value).split(/\r?\n/);
      unfinished = lines.pop() ?? '';
      yield lines.flatMap((line) => /^event: ?(\w+)$/.exec(line)?.[1] ?? []);
    }
  } finally {
    clearTimeout(watchdog);
  }
}

/**
 * Keeps the viewer's stream open until `signal` ends, and returns the banner that tells when it is not.
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function watchHome(viewer, signal) {
  const notice = banner();
  const report = reporter(signal);

  function stopped() {
    notice.show('warning', 'Live updates have stopped.', 'Reconnecting. Until then, this page is read every few seconds.');
    report('Delayed');
    wakePanels('tweet');
  }

  /** @param {AbortSignal} turn */
  async function connect(turn) {
    let opened = false;
    try {
      for await (const names of listen(viewer, turn)) {
        if (turn.aborted) return;
        // Anything may have happened while there was no stream.
        (opened ? names : streamEvents).forEach((name) => wakePanels(name));
        opened = true;
        notice.clear();
        report('Live');
      }
    } catch (error) {
      // Only a stream that never opened makes the next try wait longer.
      if (!opened) throw error;
    }
    if (!turn.aborted) stopped();
  }

  takeTurns(signal, (turn) => poll(turn, reconnectMs, () => connect(turn), stopped), () => {
    notice.clear();
    report('Polling');
  });
  return notice.node;
}
