// The one way in which a part of a page is read, kept up to date and recovered.

import { Problem } from './api.js';
import { reporter } from './connection.js';
import { el } from './dom.js';
import { explain } from './explain.js';
import { keepingFocus } from './focus.js';
import { banner } from './notices.js';
import { poll, restartable } from './poll.js';

/** @import { Child } from './dom.js' */

/** @typedef {[title: string, text: string]} Caveat Why a reply is not the whole truth. */

/**
 * @template T
 * @typedef {object} Spec
 * @property {string} name What it shows, to finish "… cannot be read."
 * @property {Child[]} body Shown only once it has been drawn.
 * @property {(signal: AbortSignal) => Promise<T>} read
 * @property {(data: T) => Caveat | void} draw
 * @property {(reason: string) => void} [doubt] Takes back what the body claims about the present.
 * @property {number} [everyMs]
 * @property {string[]} [wakesOn] The stream's events that make it read early.
 */

const overdueMs = 5000;

/** @type {Set<{refresh: () => void, wake: (event?: string) => void}>} */
const panels = new Set();

/** Reads every panel again, dropping any reply that may have been made before a write. */
export function refreshPanels() {
  for (const { refresh } of panels) refresh();
}

/**
 * Brings forward the next read of the panels that wait for an event, or of all.
 * @param {string} [event]
 */
export function wakePanels(event) {
  for (const { wake } of panels) wake(event);
}

/**
 * Returns a part of a page that reads itself until `signal` ends. While reads
 * fail or are overdue, it says so, dims what it last drew, and keeps trying.
 * @template T
 * @param {AbortSignal} signal
 * @param {Spec<T>} spec
 */
export function panel(signal, { name, body, read, draw, doubt, everyMs = 10_000, wakesOn = [] }) {
  const notice = banner();
  const content = el('div', { class: 'content' }, ...body);
  const node = el('div', { class: 'live', 'data-shows': 'nothing' }, notice.node, content);
  const report = reporter(signal);
  let failing = false;
  let readAt = 0;
  let wake = () => {};

  /** @param {unknown} error */
  function fail(error) {
    const status = error instanceof Problem ? error.status : 500;
    // A refusal is the server's present answer, so the rows before it no longer hold.
    const refused = status >= 400 && status < 500 && status !== 408 && status !== 429;
    const reason = explain(error) + (refused ? '' : ' Trying again.');
    failing = !refused;
    node.dataset.shows = !refused && readAt ? 'past' : 'error';
    if (refused) readAt = 0;
    notice.show('error', `${name} cannot be read.`, reason);
    report(refused ? 'Live' : status === 0 ? 'Offline' : 'Delayed');
    doubt?.(reason);
  }

  /** @param {AbortSignal} run */
  async function update(run) {
    // The tab was hidden, or the machine slept.
    if (readAt && !failing && Date.now() - readAt > everyMs + overdueMs) report('Loading');
    const overdue = setTimeout(() => run.aborted || fail(new Problem(408, 'The server is slow to answer.')), overdueMs);
    const data = await read(run).finally(() => clearTimeout(overdue));
    run.throwIfAborted();
    node.dataset.shows = 'present';
    const caveat = keepingFocus(node, () => draw(data));
    if (caveat) notice.show('warning', ...caveat);
    else notice.clear();
    report(caveat ? 'Delayed' : 'Live');
    // The others probably failed for the same reason.
    if (failing) wakePanels();
    [failing, readAt] = [false, Date.now()];
  }

  const refresh = restartable(signal, (run) => {
    wake = poll(run, everyMs, () => update(run), fail);
  });
  /** @param {string} [event] */
  const wakeFor = (event) => (!event || wakesOn.includes(event)) && wake();
  const entry = { refresh, wake: wakeFor };
  panels.add(entry);
  signal.addEventListener('abort', () => panels.delete(entry));
  refresh();

  return {
    node,
    refresh,
    /** Hides the body until it is read again. Call it when the panel's subject changes. */
    reset() {
      node.dataset.shows = 'nothing';
      readAt = 0;
      notice.clear();
      report('Loading');
      refresh();
    },
  };
}
