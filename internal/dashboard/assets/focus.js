// Keeps the keyboard's place when the control that has it goes away.

/**
 * Moves the keyboard's focus to an element that is no control, where a stray Enter does nothing.
 * @param {Element | null | undefined} node
 */
export function rest(node) {
  if (!(node instanceof HTMLElement)) return;
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

/**
 * Runs `change`. If that removes or hides the control in `area` that has the
 * focus, the focus passes to the nearest element that was around it.
 * @template T
 * @param {Element} area
 * @param {() => T} change
 */
export function keepingFocus(area, change) {
  const around = [];
  for (let node = document.activeElement; node && area.contains(node); node = node.parentElement) around.push(node);
  const result = change();
  const lost = document.activeElement === document.body || !document.activeElement?.checkVisibility();
  if (lost) rest(around.slice(1).find((node) => node.checkVisibility()));
  return result;
}
