// Building elements. Strings given to these functions always stay text.

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A picture that the server has drawn, and in which it has escaped all text.
 * @param {string} svg
 */
export function picture(svg) {
  const template = document.createElement("template");
  // eslint-disable-next-line no-restricted-properties
  template.innerHTML = svg;
  return /** @type {SVGSVGElement} */ (template.content.firstElementChild);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.onclick = action;
  return node;
}

/**
 * A table whose first row and first column are titles.
 * @param {(Node | string)[][]} rows
 */
export function table(rows) {
  const cells = rows.map((row, down) =>
    row.map((cell, across) => element(down && across ? "td" : "th", {}, cell)),
  );
  return element("table", {}, ...cells.map((row) => element("tr", {}, ...row)));
}

/**
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} kind
 */
export function find(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof kind)) throw new Error(`the page has no #${id}`);
  return node;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills `node` anew only if `data` has changed, so that focus, scrolling and open menus last.
 * @param {Element} node
 * @param {unknown} data
 * @param {() => (Node | string)[]} children
 */
export function redraw(node, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(node) === key) return false;
  drawn.set(node, key);
  node.replaceChildren(...children());
  return true;
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
