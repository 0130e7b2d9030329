// The list at the side, of functions, merge points or frames, with a filter.
import { element } from "page/dom.js";
import { visit } from "page/link.js";
import { Rows } from "page/rows.js";
import { noSelection } from "page/selection.js";

/** @import {Changes} from "page/link.js" */

/**
 * @typedef {object} Item
 * @property {number} id
 * @property {string} group
 * @property {string} name
 * @property {string} kind The colour of its dot.
 * @property {Changes} link Where it leads.
 */

export class Sidebar {
  #rows = new Rows();
  #filter = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: "Filter  /",
    ariaLabel: "Filter",
  });
  /** @type {Item[]} */
  #items = [];
  #current = -1;

  element = element("aside", this.#filter, this.#rows.element);

  keys = { "[": () => this.#move(-1), "]": () => this.#move(1), "/": () => this.#filter.select() };

  constructor() {
    this.#filter.addEventListener("input", () => this.show(this.#items, this.#current));
    this.#filter.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#open(this.#matching()[0]);
      if (key === "Enter" || key === "Escape") this.#filter.blur();
    });
  }

  /**
   * @param {Item[]} items
   * @param {number} current
   */
  show(items, current) {
    if (items !== this.#items) this.#filter.value = "";
    [this.#items, this.#current] = [items, current];
    this.element.hidden = items.length === 0;
    const rows = [...Map.groupBy(this.#matching(), ({ group }) => group)].flatMap(([group, members]) => [
      group,
      ...members,
    ]);
    const itemAt = (/** @type {number} */ index) =>
      typeof rows[index] === "string" ? undefined : rows[index];
    this.#rows.show(
      rows.length,
      (index) => this.#row(rows[index]),
      (index) => this.#open(itemAt(index)),
    );
    this.#rows.reveal(rows.findIndex((_, index) => itemAt(index)?.id === current));
  }

  /**
   * @param {Item | string} item
   * @returns {HTMLElement}
   */
  #row(item) {
    if (typeof item === "string") return element("div.row.group", item);
    const row = element(
      `div.row.${item.id === this.#current ? "current" : ""}`,
      element(`span.dot.${item.kind}`),
      item.name,
    );
    row.title = item.name;
    return row;
  }

  /** @returns {Item[]} */
  #matching() {
    const wanted = this.#filter.value.toLowerCase();
    return this.#items.filter(({ name }) => name.toLowerCase().includes(wanted));
  }

  /** @param {Item | undefined} item */
  #open(item) {
    if (item) visit({ ...noSelection, step: undefined, ...item.link });
  }

  /** @param {number} step */
  #move(step) {
    const items = this.#matching();
    this.#open(items[items.findIndex(({ id }) => id === this.#current) + step]);
  }
}
