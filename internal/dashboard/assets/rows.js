// Lists whose rows outlive each refresh, so that a row's buttons stay bound to its item.

import { rest } from './focus.js';

/**
 * @template T
 * @typedef {{node: HTMLElement, show?: (item: T) => void}} Row
 */

/**
 * Makes `nodes` the children of `parent`, moving as few as it can. The focus
 * stays where it is, or passes to the row that took its row's place.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
function arrange(parent, nodes) {
  const focused = document.activeElement;
  const place = [...parent.children].findIndex((child) => child.contains(focused));
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, i) => {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
  });
  if (place < 0 || focused === document.activeElement) return;
  if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
  else rest(nodes[place] ?? nodes.at(-1) ?? parent.closest('section'));
}

/**
 * Returns a function that shows items as the children of `parent`, and returns their nodes.
 * @template T
 * @param {Element} parent
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => Row<T>} create Called once for each key.
 */
export function keyedRows(parent, keyOf, create) {
  /** @type {Map<string, Row<T>>} */
  let rows = new Map();
  /** @param {T[]} items */
  return (items) => {
    rows = new Map(
      items.map((item) => {
        const row = rows.get(keyOf(item)) ?? create(item);
        row.show?.(item);
        return [keyOf(item), row];
      }),
    );
    const nodes = [...rows.values()].map((row) => row.node);
    arrange(parent, nodes);
    return nodes;
  };
}
