// The three lists that the timeline page can show.

import { path } from '../api.js';
import { el } from '../dom.js';
import { demoCommand, emptyState } from '../empty.js';

/**
 * @typedef {object} Source
 * @property {() => string} route Throws for a user whom no URL can name.
 * @property {Record<string, string>} [query]
 * @property {boolean} showsOwn Whether what the viewer posts belongs in it.
 * @property {Node} empty
 */

/**
 * @param {string} viewer
 * @returns {Source}
 */
export function home(viewer) {
  return {
    route: () => path`users/${viewer}/home`,
    showsOwn: true,
    empty: emptyState(
      'speech',
      'This timeline is empty',
      el('p', {}, 'Post something, follow someone, or switch to one of your own user ids. For made-up company, run this and view as demo_otter:'),
      demoCommand(),
    ),
  };
}

/**
 * @param {string} author
 * @param {string} viewer
 * @returns {Source}
 */
export function tweetsOf(author, viewer) {
  return {
    route: () => path`users/${author}/tweets`,
    showsOwn: author === viewer,
    empty: emptyState('speech', 'No tweets yet', el('p', {}, 'What ', el('bdi', {}, author), ' posts will show here. User ids are case-sensitive.')),
  };
}

/**
 * @param {string} q
 * @returns {Source}
 */
export function search(q) {
  const forms = ['word', '"a phrase"', '#tag', 'from:user', '-word'].flatMap((form) => [' ', el('code', {}, form)]);
  return {
    route: () => 'search',
    query: { q },
    showsOwn: false,
    empty: emptyState('search', 'No tweet matches', el('p', {}, 'Every term must match, so try fewer. These all work:'), el('p', {}, ...forms)),
  };
}
