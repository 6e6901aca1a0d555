// Calls the API. URLs start from the page's own, so that a proxy may add a path prefix.

import { savedKey } from './saved.js';

const timeoutMs = 30_000;

/** The address that a command must be given to reach this server. */
export const serverURL = new URL('.', document.baseURI).href.replace(/\/$/, '');

/** Dispatches `unauthorized` when any call is answered with 401. */
export const server = new EventTarget();

/** A refusal by the server, or with status 0, no answer at all. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   * @param {number} retryAfterMs
   */
  constructor(status, detail, retryAfterMs = 0) {
    super(detail);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Returns the problem of a server that cannot be reached. */
export const noAnswer = () => new Problem(0, 'The server does not answer.');

/**
 * Returns a handler of rejections that gives `fallback` for a 404, and throws any other.
 * @template T
 * @param {T} fallback
 */
export function ifMissing(fallback) {
  return (/** @type {unknown} */ error) => {
    if (error instanceof Problem && error.status === 404) return fallback;
    throw error;
  };
}

/**
 * @typedef {object} Options
 * @property {Record<string, string | number | null | undefined>} [query] Absent values are left out.
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 */

/**
 * A template tag that escapes each value as one segment of a path.
 * @param {TemplateStringsArray} parts
 * @param {string[]} values
 */
export function path(parts, ...values) {
  // A browser resolves these however they are escaped, which would turn
  // "unfollow .." into a DELETE of the user.
  const dots = values.find((value) => value === '.' || value === '..');
  if (dots) throw new Problem(400, `A browser cannot name “${dots}” in a URL.`);
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/**
 * Sends a request and returns the successful response, unread.
 * @param {string} method
 * @param {string} route What follows /v1/.
 * @param {Options} options
 */
export async function send(method, route, { query = {}, body, headers, signal }) {
  const url = new URL(`${serverURL}/v1/${route}`);
  for (const [name, value] of Object.entries(query)) if (value != null) url.searchParams.set(name, String(value));
  const key = savedKey.get();
  let response;
  try {
    response = await fetch(url, {
      method,
      signal,
      cache: 'no-store',
      body: body && JSON.stringify(body),
      headers: {
        ...(key && { Authorization: `Bearer ${key}` }),
        ...(body && { 'Content-Type': 'application/json' }),
        ...headers,
      },
    });
  } catch (error) {
    if (error instanceof DOMException && error.name === 'AbortError') throw error;
    throw noAnswer();
  }
  if (response.ok) return response;

  const problem = await response.json().catch(() => null);
  if (response.status === 401 && !signal?.aborted) server.dispatchEvent(new Event('unauthorized'));
  // A failure that is not the API's own comes from a proxy, so even a 404 says nothing about the data.
  if (!problem?.detail) throw response.status >= 500 ? noAnswer() : new Problem(0, `Something in front of the server answered ${response.status}.`);
  throw new Problem(response.status, problem.detail, 1000 * Number(response.headers.get('Retry-After')) || 0);
}

/**
 * Sends a request and returns the JSON of its reply, or null for a 204.
 * @param {string} method
 * @param {string} route
 * @param {Options} options
 * @returns {Promise<any>}
 */
export async function call(method, route, options = {}) {
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([options.signal, timeout]) : timeout;
  const response = await send(method, route, { ...options, signal });
  const reply = response.status === 204 ? null : await response.json().catch(() => Promise.reject(noAnswer()));
  // A page that was left must not be drawn on.
  options.signal?.throwIfAborted();
  return reply;
}
