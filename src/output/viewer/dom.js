// Making and finding elements.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} title
 */
export function button(label, onclick, title = "") {
  return element("button", { type: "button", title, onclick }, label);
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export function findAll(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * A relative path as a URL.
 * @param {string} path
 */
export function urlOf(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** @param {number} share */
export function percent(share) {
  return `${100 * share}%`;
}
