// Builds elements. Text only ever becomes a text node, so nothing in a program can be taken for markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} selector A tag and its classes: `div.row.selected`.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ").trim();
  return fill(made, ...children);
}

/**
 * Replaces what an element holds.
 * @param {HTMLElement} parent
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * @param {string} classes
 * @param {Child | Child[]} content
 * @param {() => void} action
 * @param {string} [title] What it does, if its content is only a symbol.
 * @returns {HTMLElement}
 */
export function button(classes, content, action, title) {
  const made = element(`button.${classes}`, content);
  made.addEventListener("click", action);
  if (title) made.title = made.ariaLabel = title;
  return made;
}

/**
 * @param {string} classes
 * @param {Child | Child[]} heading
 * @param {...(Child | Child[])} body
 * @returns {HTMLElement}
 */
export function pane(classes, heading, ...body) {
  return element(`section.pane.${classes}`, element("header", heading), ...body);
}

// A backquote in a literal, or at the start of a polymorphic variant's tag, is part of the code.
const quotedCode = /`((?:"(?:[^"\\…]|\\.)*"|'[`"]'|(?<=[`\s([])`(?=\w)|[^`])*)`?/;

/**
 * A message of the compiler's, in which code stands between backquotes.
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(text) {
  return text.split(quotedCode).map((part, index) => (index % 2 ? element("code", part) : part));
}

/**
 * @param {string} text As for `prose`.
 * @returns {string} Without the backquotes around its code.
 */
export function unquoted(text) {
  return text.split(quotedCode).join("");
}

/**
 * Says what the marks of a view mean.
 * @param {...[sample: Child | Child[], meaning: string]} entries
 * @returns {HTMLElement}
 */
export function legend(...entries) {
  return element(
    "div.legend",
    entries.map(([sample, meaning]) => element("span", sample, " ", prose(meaning))),
  );
}

/**
 * Stands in for what a view cannot show.
 * @param {string} heading
 * @param {string} text
 * @returns {HTMLElement}
 */
export function notice(heading, text) {
  return element("div.notice", element("h2", heading), element("p", prose(text)));
}

/** @returns {number} The size of the text, in pixels. */
export function rem() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/**
 * @param {string[]} names
 * @returns {string} "`a`, `b` and `c`". A long list is cut short.
 */
export function listed(names) {
  const shown = names.slice(0, 4).map((name) => `\`${name}\``);
  if (names.length > 4) shown.push(`${names.length - 4} more`);
  return new Intl.ListFormat("en-GB").format(shown);
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string} "1 call", "1,002 calls".
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
