import { Problem } from './api.js';

const shortestPauseMs = 400;
const firstRetryMs = 1000;
const longestRetryMs = 10_000;

/**
 * Waits for `ms`, or until `signal` ends.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
function sleep(ms, signal) {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', finish);
  });
}

/**
 * Runs `task` now, and again `everyMs` after each run, until `signal` ends. It
 * rests while the tab is hidden, and slows down while the task fails. The
 * function that it returns brings the next run forward.
 * @param {AbortSignal} signal
 * @param {number} everyMs
 * @param {() => Promise<unknown>} task
 * @param {(error: unknown) => void} failed
 */
export function poll(signal, everyMs, task, failed) {
  let nap = new AbortController();
  async function loop() {
    let failures = 0;
    while (!signal.aborted) {
      nap = new AbortController();
      let [leastMs, waitMs] = [shortestPauseMs, everyMs];
      try {
        await task();
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        failed(error);
        waitMs = Math.min(firstRetryMs * 1.5 ** failures++, longestRetryMs);
        if (error instanceof Problem) leastMs = Math.max(leastMs, error.retryAfterMs);
      }
      await sleep(leastMs, signal);
      await sleep(waitMs - leastMs, AbortSignal.any([signal, nap.signal]));
      if (document.hidden) await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true, signal }));
    }
  }
  loop();
  return () => nap.abort();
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
