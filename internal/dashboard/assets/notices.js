// How a page tells what went wrong or right: a banner for a state, a toast for an action.

import { byId, el, fill, setText } from './dom.js';
import { icon } from './icons.js';

/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */

/** A line about a state that lasts, such as an outage. It takes no room while clear. */
export function banner() {
  const title = el('strong');
  const detail = el('span');
  const box = el('div', { class: 'banner', hidden: true }, icon('alert'), el('p', {}, title, ' ', detail));
  return {
    node: el('div', { role: 'alert' }, box),
    /**
     * @param {'warning' | 'error'} tone
     * @param {string} heading
     * @param {string} text
     */
    show(tone, heading, text) {
      box.dataset.tone = tone;
      box.hidden = false;
      setText(title, heading);
      setText(detail, text);
    },
    clear() {
      box.hidden = true;
    },
  };
}

let toastTimer = 0;

/**
 * Tells for a few seconds how an action ended.
 * @param {IconName} picture
 * @param {Child[]} message
 */
export function toast(picture, ...message) {
  const node = fill(byId('toast'), icon(picture), el('span', {}, ...message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(node), 6000);
}
