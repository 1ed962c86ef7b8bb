// Elements are built from text and never parsed from markup, so a name cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes one that is false or undefined is left out
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Gives an element new children by changing only what differs, so that a refresh keeps the focus,
 * the scroll position and selected text. Listeners belong on the parent.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  morphChildren(parent, nodes(children));
}

/**
 * @param {string} label
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(label, act, ...children) {
  const element = html(
    "button",
    { type: "button", title: label, "aria-label": label },
    ...children,
  );
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {Event} event
 * @param {string} selector
 */
export function closest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  nodes(children).forEach((node) => element.append(node));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function morphChildren(parent, wanted) {
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, i) => (i < present.length ? morph(present[i], node) : parent.append(node)));
}

/**
 * @param {ChildNode} present
 * @param {Node} wanted
 */
function morph(present, wanted) {
  if (present.isEqualNode(wanted)) return;
  if (
    !(present instanceof Element && wanted instanceof Element) ||
    present.tagName !== wanted.tagName
  ) {
    present.replaceWith(wanted);
    return;
  }
  for (const name of present.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (!wanted.hasAttribute(name) && name !== "open") present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  // Once a field has been edited, it no longer follows its attribute.
  if (present instanceof HTMLInputElement && present !== document.activeElement)
    present.value = present.defaultValue;
  morphChildren(present, [...wanted.childNodes]);
}
