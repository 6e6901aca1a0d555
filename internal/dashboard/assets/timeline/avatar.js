import { el } from '../dom.js';

/**
 * Returns a disc whose letter and colour come from a user's id.
 * @param {string} user
 */
export function avatar(user) {
  // Ids often share a prefix, so the last word tells them apart best.
  const [letter = '?'] = user.split(/[\s_:-]+/).findLast(Boolean) ?? user;
  const hue = [...user].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 359, 7);
  const node = el('span', { class: 'avatar', 'aria-hidden': 'true' }, letter.toUpperCase());
  node.style.setProperty('--hue', String(hue));
  return node;
}
