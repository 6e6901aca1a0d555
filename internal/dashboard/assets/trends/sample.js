import { el, isolated } from '../dom.js';
import { avatar, nameOf } from '../person.js';
import { href } from '../route.js';

/** @import { Tweet } from '../types.js' */

/**
 * Returns a tweet in brief, as a link to its thread.
 * @param {Tweet} tweet
 */
export function sample({ id, author, text }) {
  return el('a', { class: 'sample', href: href('timeline', { tweet: id }) }, avatar(author), el('span', {}, el('b', {}, isolated(nameOf(author))), ' ', isolated(text)));
}
