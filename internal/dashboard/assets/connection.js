// The word in the masthead. It is the worst that any part of the page reports,
// so "Live" means that every panel is up to date.

import { byId, setText } from './dom.js';

// The worst comes first.
const meanings = {
  Locked: 'The server needs a key.',
  Offline: 'The server does not answer.',
  Delayed: 'Part of this page is out of date.',
  Loading: 'Part of this page has not been read yet.',
  Polling: 'Other tabs hold the live streams, so this one reads every few seconds.',
  Live: 'Everything on this page is up to date.',
};

/** @typedef {keyof typeof meanings} State */

/** @type {Map<object, State>} */
const reports = new Map();

function show() {
  const reported = [...reports.values()];
  const worst = /** @type {State[]} */ (Object.keys(meanings)).find((state) => reported.includes(state)) ?? 'Loading';
  const node = byId('connection');
  node.dataset.state = worst;
  node.title = meanings[worst];
  setText(node, worst);
}

/**
 * Returns the function by which one part reports its state, until `signal` ends.
 * @param {AbortSignal} signal
 */
export function reporter(signal) {
  /** @param {State} state */
  const report = (state) => {
    if (signal.aborted) reports.delete(report);
    else reports.set(report, state);
    show();
  };
  signal.addEventListener('abort', () => report('Loading'));
  report('Loading');
  return report;
}
