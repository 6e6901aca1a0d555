// Numbers and times as people read them. Clock times are in the reader's zone.

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const time = new Intl.DateTimeFormat('en', { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const day = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const date = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });

/** @param {number} n */
export const count = (n) => whole.format(n);

/** @param {number} n */
export const compact = (n) => short.format(n);

/**
 * Returns a number with its noun, as in "1 like" and "2 likes".
 * @param {number} n
 * @param {string} one
 * @param {string} many
 */
export const counted = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;

/**
 * Returns a link without its scheme.
 * @param {string} url
 */
export const shortLink = (url) => url.replace(/^https?:\/\//, '');

/**
 * Returns the bounds of a count: one number when they meet.
 * @param {{approx_count: number, max_count: number}} range
 */
export function bounds({ approx_count: low, max_count: high }) {
  return low === high ? count(low) : `${count(low)}–${count(high)}`;
}

/**
 * @param {string} iso
 * @param {boolean} withDay
 */
export function clock(iso, withDay) {
  const at = new Date(iso);
  return withDay ? `${day.format(at)}, ${time.format(at)}` : time.format(at);
}

/** @param {string} iso */
export function ago(iso) {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : date.format(new Date(iso));
}

/**
 * @param {number} n
 * @returns {[string, string]} The number and its unit.
 */
export function bytes(n) {
  return n < 2 ** 30 ? [(n / 2 ** 20).toFixed(1), 'MiB'] : [(n / 2 ** 30).toFixed(2), 'GiB'];
}

/**
 * @param {number} seconds
 * @returns {[string, string]} The number and its unit.
 */
export function duration(seconds) {
  if (seconds < 1) return [count(seconds * 1000), 'ms'];
  if (seconds < 120) return [seconds.toFixed(seconds < 10 ? 1 : 0), 's'];
  if (seconds < 2 * 3600) return [count(seconds / 60), 'min'];
  return seconds < 48 * 3600 ? [count(seconds / 3600), 'h'] : [count(seconds / 86_400), 'days'];
}
