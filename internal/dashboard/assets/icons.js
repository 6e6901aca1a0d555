import { svg } from './dom.js';

// Strokes on a grid of 24.
const paths = {
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.01',
  back: 'M19 12H5M11 6l-6 6 6 6',
  bell: 'M6 16V11a6 6 0 0112 0v5l1.5 2h-15zM10 21h4',
  block: 'M12 4a8 8 0 100 16 8 8 0 000-16zM6.5 6.5l11 11',
  bookmark: 'M7 4h10v16l-5-4-5 4z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M7 7l10 10M17 7L7 17',
  compass: 'M12 3a9 9 0 100 18 9 9 0 000-18zM15.5 8.5l-2 5-5 2 2-5z',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  group: 'M9 5a3 3 0 100 6 3 3 0 000-6zM3 19a6 5 0 0112 0M16 5.2a3 3 0 010 5.6M18 14.5a6 5 0 013 4.5',
  heart: 'M12 20s-8-4.6-8-10.5A4.3 4.3 0 0112 7.3a4.3 4.3 0 018 2.2C20 15.4 12 20 12 20z',
  home: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z',
  key: 'M8 12a4 4 0 100 8 4 4 0 000-8zM11 13l9-9M16.5 7.5l3 3',
  link: 'M10 6H5v13h13v-5M14 4h6v6M20 4l-9 9',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3',
  moon: 'M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z',
  person: 'M12 4a4 4 0 100 8 4 4 0 000-8zM5 20a7 5 0 0114 0',
  quote: 'M10 12H5V7h5v5c0 3-1 4.5-4 5.5M19 12h-5V7h5v5c0 3-1 4.5-4 5.5',
  retweet: 'M4 8l3-3 3 3M7 5v11a2 2 0 002 2h4M20 16l-3 3-3-3M17 19V8a2 2 0 00-2-2h-3',
  search: 'M11 4.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM16 16l4 4',
  smile: 'M12 4a8 8 0 100 16 8 8 0 000-16zM9 10v.01M15 10v.01M8.8 14a3.6 3.6 0 006.4 0',
  spark: 'M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z',
  speech: 'M4 5h16v11h-9l-4 4v-4H4z',
  trash: 'M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13',
  trend: 'M3 17l6-6 4 4 8-9M16 6h5v5',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: paths[name] }));
}
