// The parts that more than one page uses. parts.css styles them.

import { el } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * Returns the top of a page.
 * @param {string} title
 * @param {HTMLElement} lead
 * @param {Child} [controls]
 */
export function heading(title, lead, controls) {
  return el('header', { class: 'heading' }, el('div', {}, el('h1', {}, title), lead), controls);
}

/**
 * Returns a named value for a list of class `figures`.
 * @param {string} name
 * @param {HTMLElement} value A `dd`.
 */
export function figure(name, value) {
  return el('div', {}, el('dt', {}, name), value);
}

/**
 * Returns a card with a title.
 * @param {string} name Its class.
 * @param {string} title
 * @param {Child[]} body
 */
export function card(name, title, ...body) {
  return el('section', { class: `card panel ${name}` }, el('h2', {}, title), ...body);
}

/**
 * Returns a link to another site. Only an http(s) URL can be followed.
 * @param {string} url
 * @param {Child[]} content
 */
export function outsideLink(url, ...content) {
  return el('a', { href: /^https?:\/\//i.test(url) && url, target: '_blank', rel: 'noopener noreferrer', title: url }, ...content);
}
