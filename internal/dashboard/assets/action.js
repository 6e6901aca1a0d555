// The one way in which a page changes something. An action is a closure over
// the thing that its control shows, and pointer.js sees to it that a click
// reaches only the control that was aimed at.

import { el, form } from './dom.js';
import { explain } from './explain.js';
import { toast } from './notices.js';
import { refreshPanels } from './panel.js';

/** @import { Attributes, Child } from './dom.js' */

/** @typedef {() => Promise<Child[] | void>} Task It may return the words that tell of its success. */

/**
 * Runs a task unless `control` is already running one, marks the control as
 * busy meanwhile, and tells how the task ended.
 * @param {HTMLElement} control
 * @param {Task} task
 * @param {(sentence: string) => void} failed
 */
export async function act(control, task, failed = (sentence) => toast('alert', sentence)) {
  if (control.ariaBusy === 'true') return;
  control.ariaBusy = 'true';
  try {
    const words = await task();
    if (words) toast('check', ...words);
  } catch (error) {
    failed(explain(error));
  }
  control.ariaBusy = null;
  // A failure too may mean that the page is out of date, or that only the reply was lost.
  refreshPanels();
}

/**
 * @param {Attributes} attributes
 * @param {Task} task
 * @param {Child[]} children
 */
export function actionButton(attributes, task, ...children) {
  const button = el('button', { type: 'button', ...attributes }, ...children);
  button.addEventListener('click', () => act(button, task));
  return button;
}

/**
 * Returns a form of one field and one button. The task gets the value without
 * the spaces around it, which a phone's keyboard adds unasked.
 * @param {Attributes} attributes Of the field.
 * @param {string} action The button's name.
 * @param {(value: string) => ReturnType<Task>} task
 */
export function inlineForm(attributes, action, task) {
  const input = el('input', { dir: 'auto', required: true, autocomplete: 'off', autocapitalize: 'off', ...attributes });
  async function submit() {
    const typed = input.value;
    if (!typed.trim()) throw new Error('Write something first.');
    const words = await task(typed.trim());
    if (input.value === typed) input.value = '';
    return words;
  }
  const node = form({ class: 'inline' }, () => act(node, submit), input, el('button', { class: 'button' }, action));
  return node;
}
