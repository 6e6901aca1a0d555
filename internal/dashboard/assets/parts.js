// The parts that more than one page uses. parts.css styles them.

import { el, fill, form } from './dom.js';
import { icon } from './icons.js';

/** @import { Attributes, Child } from './dom.js' */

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
 * Returns a form of one button and one field, for a user's id or an item.
 * @param {Attributes} attributes Of the field.
 * @param {string} action The button's name.
 * @param {(value: string) => unknown} submit
 */
export function inlineForm(attributes, action, submit) {
  const input = el('input', { dir: 'auto', required: true, autocomplete: 'off', autocapitalize: 'off', ...attributes });
  return { input, node: form({ class: 'inline' }, () => submit(input.value), input, el('button', { class: 'button' }, action)) };
}

/**
 * Returns an entry of a list of class `chips`, with a button that takes it off.
 * @param {Node} content
 * @param {string} action The button's name.
 * @param {() => unknown} remove
 */
export function chip(content, action, remove) {
  return el('li', {}, content, el('button', { type: 'button', title: action, 'aria-label': action, onclick: remove }, icon('close')));
}

/**
 * Replaces a list's chips. The keyboard's focus stays in the list, or moves to
 * `fallback` when the last chip has gone.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} chips
 * @param {HTMLElement} fallback
 */
export function showChips(list, chips, fallback) {
  const hadFocus = list.contains(document.activeElement);
  fill(list, ...chips);
  if (hadFocus) (list.querySelector('button') ?? fallback).focus();
}
