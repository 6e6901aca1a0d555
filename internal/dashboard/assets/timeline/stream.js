// Reads a home timeline's server-sent events. EventSource cannot send an
// Authorization header, and a key does not belong in a URL, so this uses fetch.

import { path, send } from '../api.js';
import { poll } from '../poll.js';

/** @import { Tweet } from '../types.js' */

const reconnectMs = 1000;

/**
 * Yields the fields of each event.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 */
async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {Map<string, string>} */
  let fields = new Map();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split(/\r?\n/);
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const [, name, value] = /^(\w+): ?(.*)$/s.exec(line) ?? [];
      if (name) fields.set(name, value);
      if (line !== '') continue;
      yield fields;
      fields = new Map();
    }
  }
}

/**
 * Hands on each tweet that reaches a user's home after `pollId`, until `signal`
 * ends. It resumes where a broken connection stopped; a tweet may come twice.
 * @param {string} user
 * @param {string} pollId
 * @param {AbortSignal} signal
 * @param {{tweet: (tweet: Tweet) => void, opened: () => void, failed: (error: unknown) => void}} on
 */
export function followHome(user, pollId, signal, on) {
  const connect = async () => {
    const { body } = await send('GET', path`users/${user}/home/stream`, { headers: { 'Last-Event-ID': pollId }, signal });
    if (!body) return;
    on.opened();
    for await (const event of events(body)) {
      if (signal.aborted) return;
      pollId = event.get('id') ?? pollId;
      if (event.get('event') === 'tweet') on.tweet(JSON.parse(event.get('data') ?? ''));
    }
  };
  poll(signal, reconnectMs, connect, on.failed);
}
