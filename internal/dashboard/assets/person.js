// How a user is shown.

import { el, isolated } from './dom.js';
import { icon } from './icons.js';

/** @import { Author } from './types.js' */

/** @param {Pick<Author, 'id' | 'name'>} user */
export const nameOf = (user) => user.name || user.id;

/**
 * Returns a disc with a user's initials, whose colour comes from the id.
 * @param {Pick<Author, 'id' | 'name'>} user
 */
export function avatar({ id, name }) {
  // Ids often share a prefix, so the last word tells them apart best.
  const words = name ? name.split(/\s+/).filter(Boolean).slice(0, 2) : id.split(/[\s_:-]+/).filter(Boolean).slice(-1);
  const hue = [...id].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 359, 7);
  const node = el('span', { class: 'avatar', 'aria-hidden': 'true' }, words.map(([letter]) => letter.toUpperCase()).join('') || '?');
  node.style.setProperty('--hue', String(hue));
  return node;
}

/**
 * Returns a user's name, a lock if the account is protected, and the id if the name is not it.
 * @param {Author} user
 * @param {string} [link]
 */
export function byline(user, link) {
  return [
    el(link ? 'a' : 'span', { class: 'user', href: link }, isolated(nameOf(user))),
    user.protected && el('span', { class: 'protected', role: 'img', title: 'Protected account', 'aria-label': 'Protected account' }, icon('lock')),
    user.name && el('span', { class: 'handle' }, isolated(`@${user.id}`)),
  ];
}
