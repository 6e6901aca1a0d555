import { Problem } from './api.js';

const longestPauseMs = 10_000;

/**
 * Waits for `ms`, then for the tab to be visible. It ends early with `signal`.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
function pause(ms, signal) {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      document.removeEventListener('visibilitychange', finish);
      resolve();
    };
    const timer = setTimeout(() => {
      if (document.hidden) document.addEventListener('visibilitychange', finish);
      else finish();
    }, ms);
    signal.addEventListener('abort', finish);
  });
}

/**
 * Runs `task` now, and again `everyMs` after each run, until `signal` ends. It
 * rests while the tab is hidden, and slows down while the task fails.
 * @param {AbortSignal} signal
 * @param {number} everyMs
 * @param {() => Promise<void>} task
 * @param {(error: unknown) => void} failed
 */
export async function poll(signal, everyMs, task, failed) {
  let waitMs = everyMs;
  while (!signal.aborted) {
    try {
      await task();
      waitMs = everyMs;
    } catch (error) {
      if (signal.aborted) return;
      failed(error);
      waitMs = Math.max(Math.min(waitMs * 1.5, longestPauseMs), error instanceof Problem ? error.retryAfterMs : 0);
    }
    if (!signal.aborted) await pause(waitMs, signal);
  }
}

/**
 * Returns a function that starts `task` afresh, ending the run before it.
 * Every run ends with `signal`.
 * @param {AbortSignal} signal
 * @param {(run: AbortSignal) => unknown} task
 */
export function restartable(signal, task) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    task(AbortSignal.any([signal, current.signal]));
  };
}
