// All that is on show is in the address, as `#view=graph&function=3`, so that every state has a link.

/** @typedef {Record<string, string | undefined>} Link */
/** @typedef {Record<string, string | number | undefined>} Changes An undefined value removes its key. */

/** @returns {Link} */
export function currentLink() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * @param {Changes} changes
 * @returns {string} The present address with those changes.
 */
export function addressWith(changes) {
  const entries = Object.entries({ ...currentLink(), ...changes }).filter(([, value]) => value !== undefined);
  return `#${entries.map(([key, value]) => `${key}=${value}`).join("&")}`;
}

/**
 * Moves to a place that the Back button can return from.
 * @param {Changes} changes
 */
export function visit(changes) {
  history.pushState(null, "", addressWith(changes));
  dispatchEvent(new Event("popstate"));
}

/**
 * Makes a small move, such as one step of a replay.
 * @param {Changes} changes
 */
export function adjust(changes) {
  history.replaceState(null, "", addressWith(changes));
  dispatchEvent(new Event("popstate"));
}

/**
 * A number from a link, which anyone may have edited.
 * @param {string | number | undefined} text
 * @param {number} count
 * @returns {number} From 0 to count - 1.
 */
export function indexIn(text, count) {
  return Math.max(0, Math.min(Math.trunc(Number(text)) || 0, count - 1));
}
