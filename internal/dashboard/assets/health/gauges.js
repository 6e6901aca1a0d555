// What the health page measures, and how each figure is derived from /v1/status.

import { bytes, compact, count, duration } from '../format.js';

/** @import { Status } from '../types.js' */

/**
 * @typedef {object} Sample
 * @property {Status} status
 * @property {number} requests A second since the last sample; NaN without one.
 */

/**
 * @typedef {object} Gauge
 * @property {string} id
 * @property {string} title
 * @property {string} meaning
 * @property {(sample: Sample) => number} read NaN when unknown.
 * @property {(value: number) => [string, string]} format The number and its unit.
 * @property {(status: Status) => number[]} [past] The server's own record. Without one, the page keeps what it has read.
 * @property {number} [limit] The value past which the server breaks a promise.
 */

/** @type {Gauge['format']} */
const perSecond = (n) => [compact(Math.round(n * 10) / 10), '/s'];

/** @type {(id: keyof Status['recent'][0]) => Gauge['past']} */
const recorded = (id) => (status) => status.recent.map((step) => step[id]);

/** @type {(id: 'events' | 'tweets' | 'deliveries', title: string, meaning: string) => Gauge} */
const rate = (id, title, meaning) => ({ id, title, meaning, read: (s) => s.status.recent.at(-1)?.[id] ?? NaN, past: recorded(id), format: perSecond });

/** @type {(id: 'fold' | 'fanout', title: string, meaning: string, limit: number) => Gauge} */
const lag = (id, title, meaning, limit) => ({ id, title, meaning, limit, read: (s) => s.status.lag_seconds[id], past: recorded(id), format: duration });

/** @type {Gauge['format']} */
const plain = (n) => [count(n), ''];

/** @type {Record<string, Gauge[]>} */
export const groups = {
  Traffic: [
    rate('events', 'Events', 'Accepted for counting'),
    rate('tweets', 'Tweets', 'Published, with retweets'),
    rate('deliveries', 'Deliveries', 'Pushed to cached timelines'),
    { id: 'requests', title: 'Requests', meaning: 'Answered over HTTP', read: (s) => s.requests, format: perSecond },
  ],
  'Keeping up': [
    lag('fold', 'Counting lag', 'From an event to the trends', 2),
    lag('fanout', 'Fan-out lag', 'From a tweet to its followers', 5),
    { id: 'archive', title: 'Archive lag', meaning: 'From the log to Parquet', read: ({ status }) => (status.database.up ? status.lag_seconds.archive : NaN), format: duration },
    {
      id: 'cache',
      title: 'Cache hits',
      meaning: 'Of home pages since the start',
      read: ({ status: { counters } }) => counters.cache_hits / (counters.cache_hits + counters.cache_misses),
      format: (share) => [count(share * 100), '%'],
    },
  ],
  Resources: [
    { id: 'redis', title: 'Redis memory', meaning: 'As Redis reports it', read: (s) => (s.status.redis.up && s.status.redis.used_memory_bytes) || NaN, format: bytes },
    { id: 'memory', title: 'Process memory', meaning: 'Held by this instance', read: (s) => s.status.process.memory_bytes, format: bytes },
    { id: 'goroutines', title: 'Goroutines', meaning: 'Level when nothing leaks', read: (s) => s.status.process.goroutines, format: plain },
    { id: 'streams', title: 'Open streams', meaning: 'Timelines being read live', read: (s) => s.status.open_streams, format: plain },
  ],
};

/** Returns a function that turns each status, in the order read, into a sample. */
export function sampler() {
  /** @type {{status: Status, at: number} | undefined} */
  let last;
  /** @type {(status: Status) => Sample} */
  return (status) => {
    const before = last;
    last = { status, at: performance.now() };
    const seconds = before ? (last.at - before.at) / 1000 : NaN;
    // Totals belong to one process. After a restart, or from another instance
    // behind the same address, their difference means nothing.
    const sameProcess = before && Math.abs(status.uptime_seconds - before.status.uptime_seconds - seconds) < 2;
    const rise = sameProcess ? status.counters.requests - before.status.counters.requests : NaN;
    return { status, requests: rise >= 0 ? rise / seconds : NaN };
  };
}
