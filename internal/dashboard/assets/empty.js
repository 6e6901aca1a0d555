// What a page shows in place of a list with nothing in it.

import { serverURL } from './api.js';
import { el } from './dom.js';
import { icon } from './icons.js';

/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * @param {IconName} picture
 * @param {string} title
 * @param {Child[]} advice
 */
export function emptyState(picture, title, ...advice) {
  return el('div', { class: 'empty' }, el('span', { class: 'medallion' }, icon(picture)), el('h2', {}, title), ...advice);
}

/** Returns the command that fills this server. */
export function demoCommand() {
  return el('pre', {}, serverURL === 'http://127.0.0.1:8080' ? 'trendline demo' : `trendline demo --url ${serverURL}`);
}
