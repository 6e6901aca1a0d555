// Turns a tweet's text and media into nodes. Only http(s) URLs become links.

import { el } from '../dom.js';
import { icon } from '../icons.js';
import { href } from '../route.js';

/** @import { Child } from '../dom.js' */
/** @import { Tweet } from '../types.js' */

// Close to the server's rule for hashtags. A difference costs a link, never a count.
const linkable = /(https?:\/\/[!-~]*[\w/=]|(?<![\p{L}\p{M}\p{N}_&])[#＃][\p{N}_]*\p{L}[\p{L}\p{M}\p{N}_\u200c\u200d]*)/u;

/**
 * @param {string} url
 * @param {Child[]} content
 */
function outsideLink(url, ...content) {
  return el('a', { href: /^https?:\/\//i.test(url) && url, target: '_blank', rel: 'noopener noreferrer', title: url }, ...content);
}

/**
 * Returns the text, with its hashtags leading to a search as `viewer`.
 * @param {Tweet} tweet
 * @param {string} viewer
 */
export function tweetText(tweet, viewer) {
  // Splitting on a group puts the matches at the odd places.
  const parts = tweet.text.split(linkable).map((part, i) => {
    if (i % 2 === 0) return part;
    return part.startsWith('http') ? outsideLink(part, part) : el('a', { href: href('timeline', { user: viewer, q: part }) }, part);
  });
  return el('p', { class: 'text', dir: 'auto' }, ...parts);
}

/**
 * Returns the media as links: fetching them would tell their hosts who reads.
 * @param {Tweet} tweet
 */
export function mediaLinks({ media }) {
  const links = media.map(({ url, type, alt }) => el('li', {}, outsideLink(url, icon('link'), el('bdi', {}, alt || type || url))));
  return links.length > 0 && el('ul', { class: 'media' }, ...links);
}
