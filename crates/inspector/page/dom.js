// Making elements, and bringing the page into step with them. A string always becomes text, and never markup.

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {Attributes} attributes @param {Children[]} children */
export const html = (tag, attributes, ...children) => dress(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Children[]} children */
export const svg = (tag, attributes, ...children) => dress(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

/** @param {Element} element @param {Attributes} attributes @param {Children[]} children */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) Object.assign(element, { [name]: value });
    else if (value || value === 0 || value === "") element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Children} children @returns {Node[]} */
function nodesOf(children) {
  if (Array.isArray(children)) return children.flatMap(nodesOf);
  if (children instanceof Node) return [children];
  return children || children === 0 ? [document.createTextNode(String(children))] : [];
}

/**
 * Gives `parent` these children, keeping each element that it can. So focus, scrolling, what has been typed and what has been
 * opened all outlast a redraw. An element whose `data-key` has changed is replaced. A control with `data-value` is set to that.
 * @param {Element} parent @param {Children} children
 */
export function patch(parent, children) {
  const [old, wanted] = [[...parent.childNodes], nodesOf(children)];
  wanted.forEach((node, index) => {
    const kept = old[index];
    if (kept instanceof Element && node instanceof Element && isSameElement(kept, node)) patchElement(kept, node);
    else if (kept instanceof Text && node instanceof Text) {
      // Writing the same text again would drop a selection in it.
      if (kept.data !== node.data) kept.data = node.data;
    } else {
      if (kept) kept.replaceWith(node);
      else parent.append(node);
      if (node instanceof Element) [node, ...node.querySelectorAll("[data-value]")].forEach((it) => setValue(it));
    }
  });
  old.slice(wanted.length).forEach((node) => node.remove());
}

/** @param {Element} one @param {Element} other */
const isSameElement = (one, other) => one.tagName === other.tagName && one.getAttribute("data-key") === other.getAttribute("data-key");

/** @param {Element} kept @param {Element} wanted */
function patchElement(kept, wanted) {
  for (const name of kept.getAttributeNames()) if (name !== "open" && !wanted.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
  for (const name of HANDLERS) Reflect.set(kept, name, Reflect.get(wanted, name));
  // Options can move up or down their list, and the choice must go with them.
  const picked = kept instanceof HTMLSelectElement ? kept.value : null;
  patch(kept, [...wanted.childNodes]);
  setValue(kept, picked);
}

/** @param {Element} control @param {string | null} otherwise */
function setValue(control, otherwise = null) {
  const value = control.getAttribute("data-value") ?? otherwise;
  const isMissing = control instanceof HTMLSelectElement && [...control.options].every((option) => option.value !== value);
  if (value !== null && !isMissing && Reflect.get(control, "value") !== value) Reflect.set(control, "value", value);
}
