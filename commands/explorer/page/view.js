// What main.js needs of a view.
import { notice } from "page/dom.js";

/** @import {Link} from "page/link.js" */
/** @import {Item} from "page/sidebar.js" */
/** @import {SourcePane} from "page/source_pane.js" */

/**
 * @typedef {object} Screen A view of one subject. It lasts while only the step or the selection changes.
 * @property {HTMLElement} element
 * @property {(link: Link) => void} update Called once the element is in the document, and after every move.
 * @property {Record<string, () => void>} keys
 * @property {SourcePane} [source] If the view is not about one function, its line chooses one for the next view.
 */

/**
 * @typedef {object} View
 * @property {string} name In links.
 * @property {string} title
 * @property {Item[]} items For the sidebar.
 * @property {(link: Link) => number} itemOf The id of the one that the link is about.
 * @property {boolean} [isOneScreen] Its items are places in one screen, where each would otherwise have its own.
 * @property {(link: Link) => Screen} open
 */

/**
 * @param {string} heading
 * @param {string} text
 * @returns {Screen}
 */
export function emptyScreen(heading, text) {
  return { element: notice(heading, text), update() {}, keys: {} };
}

/** @returns {Screen} */
export function stoppedScreen() {
  return emptyScreen("The program did not get this far", "The Problems tab says why.");
}
