// Keeps a press from reaching a button that the reader did not aim at: the
// second half of a double click, a key that is held down, or a click on a button
// that has only just moved under the pointer.

import { toast } from './notices.js';

// Someone who has decided to click does so within this time, whatever the page does.
const reactionMs = 500;

/** @param {EventTarget | null} target */
const buttonOf = (target) => (target instanceof Element ? target.closest('button') : null);

/** Guards every button of the document. */
export function guardButtons() {
  /** @type {[number, number] | undefined} */
  let point;
  /** @type {Element | null} The button under the pointer. */
  let under = null;
  let [movedAt, clickedAt] = [-Infinity, -Infinity];
  const atPoint = () => (point ? buttonOf(document.elementFromPoint(...point)) : null);

  /** @param {PointerEvent} event */
  function aim(event) {
    point = [event.clientX, event.clientY];
    const button = buttonOf(event.target);
    if (button !== under) [under, movedAt, clickedAt] = [button, -Infinity, -Infinity];
  }

  /** @param {MouseEvent} event */
  function check(event) {
    // A click made by the keyboard has no count, and goes to the focus.
    if (event.detail === 0 || !buttonOf(event.target)) return;
    const now = performance.now();
    const repeated = event.detail > 1 || now - clickedAt < reactionMs;
    if (!repeated && now - movedAt >= reactionMs) {
      clickedAt = now;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (!repeated) toast('alert', 'The page moved as you clicked, so nothing was done.');
  }

  new MutationObserver(() => {
    const button = atPoint();
    if (button !== under) [under, movedAt] = [button, performance.now()];
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
  addEventListener('scroll', () => (under = atPoint()), true);
  addEventListener('pointermove', aim, true);
  addEventListener('pointerdown', aim, true);
  addEventListener('click', check, true);
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && buttonOf(event.target) && event.preventDefault(), true);
}
