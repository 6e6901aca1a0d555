import { act } from './action.js';
import { el, form, setText } from './dom.js';
import { icon } from './icons.js';
import { toast } from './notices.js';

/** @import { Task } from './action.js' */
/** @import { Child } from './dom.js' */

/**
 * Opens a modal dialog, and returns the function that closes it. The browser
 * then gives the focus back to the control that had it.
 * @param {string} title
 * @param {Child[]} body
 */
export function openDialog(title, ...body) {
  const close = () => node.close();
  /** @type {HTMLDialogElement} */
  const node = el(
    'dialog',
    { class: 'card', 'aria-label': title, onclose: () => node.remove() },
    el('h2', {}, title),
    ...body,
    el('button', { type: 'button', class: 'button quiet square close', 'aria-label': 'Close', onclick: close }, icon('close')),
  );
  document.body.append(node);
  node.showModal();
  return close;
}

/**
 * Opens a dialog that runs a task when it is confirmed, and stays open if that fails.
 * The focus starts on its first field, or else on Cancel.
 * @param {{title: string, action: string, danger?: boolean}} words
 * @param {Task} task
 * @param {Child[]} body
 */
export function ask({ title, action, danger }, task, ...body) {
  const error = el('p', { class: 'error', role: 'alert' });
  async function confirmed() {
    const words = await task();
    close();
    return words;
  }
  /** @param {string} sentence The dialog may have been closed while the task ran. */
  function failed(sentence) {
    if (error.closest('dialog')?.open) setText(error, sentence);
    else toast('alert', sentence);
  }
  const buttons = el(
    'footer',
    {},
    el('button', { type: 'button', class: 'button cancel', onclick: () => close() }, 'Cancel'),
    el('button', { class: `button primary confirm${danger ? ' danger' : ''}` }, action),
  );
  const node = form({ class: 'fields' }, () => act(node, confirmed, failed), ...body, error, buttons);
  const close = openDialog(title, node);
}

/**
 * Returns a field with its name above it.
 * @param {string} name
 * @param {HTMLElement} control
 */
export function field(name, control) {
  return el('label', {}, el('span', { class: 'label' }, name), control);
}
