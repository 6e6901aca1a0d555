import { el } from './dom.js';
import { icon } from './icons.js';

/**
 * Returns an entry of a list, with a button that takes it off.
 * @param {Node} content
 * @param {string} action The button's name.
 * @param {() => unknown} remove
 */
export function chip(content, action, remove) {
  return el('li', {}, content, el('button', { type: 'button', title: action, 'aria-label': action, onclick: remove }, icon('close')));
}
