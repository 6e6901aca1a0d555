// Turns a tweet's text and media into nodes. Only http(s) URLs become links.

import { el } from '../dom.js';
import { icon } from '../icons.js';
import { outsideLink } from '../parts.js';
import { avatar, byline } from '../person.js';
import { to } from './links.js';

/** @import { Entity, Tweet } from '../types.js' */

/**
 * @param {Entity} entity
 * @param {string} written
 * @param {string} viewer
 */
function entityLink({ type, value }, written, viewer) {
  if (type === 'link') return outsideLink(value, written);
  return el('a', { href: to(viewer, type === 'mention' ? { of: value } : { q: written }) }, written);
}

/**
 * Returns the text, with its hashtags leading to a search as `viewer`, and its mentions to their users.
 * @param {Tweet} tweet
 * @param {string} viewer
 */
export function tweetText({ text, entities }, viewer) {
  // The offsets count code points, as an array of a string does.
  const points = [...text];
  /** @type {(start: number, end?: number) => string} */
  const cut = (start, end) => points.slice(start, end).join('');
  const parts = entities.flatMap((entity, i) => [entityLink(entity, cut(entity.start, entity.end), viewer), cut(entity.end, entities[i + 1]?.start)]);
  return el('p', { class: 'text', dir: 'auto' }, cut(0, entities[0]?.start), ...parts);
}

/**
 * Returns the media as links: fetching them would tell their hosts who reads.
 * @param {Tweet} tweet
 */
export function mediaLinks({ media }) {
  const links = media.map(({ url, type, alt }) => el('li', {}, outsideLink(url, icon('link'), el('bdi', {}, alt || type || url))));
  return links.length > 0 && el('ul', { class: 'media' }, ...links);
}

/**
 * Returns a tweet as it shows inside another, or inside a dialog.
 * @param {Tweet | null} tweet
 * @param {string} viewer
 */
export function quoted(tweet, viewer) {
  if (!tweet) return el('p', { class: 'quoted hint' }, 'The quoted tweet is deleted or hidden.');
  const words = el('p', { class: 'words', dir: 'auto' }, tweet.text);
  return el('a', { class: 'quoted', href: to(viewer, { tweet: tweet.id }) }, el('span', { class: 'byline' }, avatar(tweet.author), ...byline(tweet.author)), words);
}
