// Builds nodes. A string given as a child becomes a text node, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Returns an HTML element. An attribute whose value is a function, such as
 * `onclick`, becomes a listener; one that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(assign(document.createElement(tag), attributes), ...children);
}

/**
 * Returns an SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(assign(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), ...children);
}

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 */
function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name.slice('on'.length), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : String(value));
  }
  return node;
}

/**
 * Replaces a node's children, leaving out the absent ones.
 * @template {Element} E
 * @param {E} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flatMap((child) => child || []));
  return node;
}

/**
 * Sets a node's text only when it differs, so that a refresh neither ends the
 * reader's selection nor makes a screen reader repeat itself.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Replaces a node's children only when `state` differs from the last time, so
 * that a refresh leaves focus and selection alone.
 * @param {Element} node
 * @param {unknown} state All that the children depend on, as JSON.
 * @param {() => Child[]} children
 */
export function redraw(node, state, children) {
  const json = JSON.stringify([state]);
  if (drawn.get(node) !== json) fill(node, ...children());
  drawn.set(node, json);
}

/**
 * Returns other people's text, kept from changing the direction of what is around it.
 * @param {string} text
 */
export const isolated = (text) => el('bdi', {}, text);

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns a form that calls `submit` in place of leaving the page.
 * @param {Attributes} attributes
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(attributes, submit, ...children) {
  const node = el('form', attributes, ...children);
  node.addEventListener('submit', (event) => {
    event.preventDefault();
    submit();
  });
  return node;
}
