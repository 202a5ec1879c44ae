// Building the page's elements. Text from a record is only ever set as text.

const STATUS_MILLISECONDS = 8000;
let statusTimer = 0;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * Replaces only the children that differ, so that a redraw keeps the focus and the selection.
 * @param {Element} parent
 * @param {(Node | string)[]} children
 */
export function fill(parent, children) {
  const old = [...parent.childNodes];
  children.forEach((child, index) => {
    const made = typeof child === "string" ? new Text(child) : child;
    const before = old[index];
    if (!before) parent.append(made);
    else if (!before.isEqualNode(made)) before.replaceWith(made);
  });
  for (const extra of old.slice(children.length)) extra.remove();
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  fill(byId(id), text ? [text] : []);
}

/**
 * Shows a message for a while.
 * @param {string} message
 */
export function tell(message) {
  setText("status", message);
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => setText("status", ""), STATUS_MILLISECONDS);
}
