import { svg } from './dom.js';

// Strokes on a grid of 24.
const paths = {
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.01',
  block: 'M12 4a8 8 0 100 16 8 8 0 000-16zM6.5 6.5l11 11',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M7 7l10 10M17 7L7 17',
  key: 'M8 12a4 4 0 100 8 4 4 0 000-8zM11 13l9-9M16.5 7.5l3 3',
  link: 'M10 6H5v13h13v-5M14 4h6v6M20 4l-9 9',
  moon: 'M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z',
  retweet: 'M4 8l3-3 3 3M7 5v11a2 2 0 002 2h4M20 16l-3 3-3-3M17 19V8a2 2 0 00-2-2h-3',
  search: 'M11 4.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM16 16l4 4',
  speech: 'M4 5h16v11h-9l-4 4v-4H4z',
  trash: 'M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13',
  trend: 'M3 17l6-6 4 4 8-9M16 6h5v5',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: paths[name] }));
}
