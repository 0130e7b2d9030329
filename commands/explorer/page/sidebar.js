// The list at the side, of functions, merge points or frames, with a filter.
import { element, fill, legend } from "page/dom.js";
import { visit } from "page/link.js";
import { Rows } from "page/rows.js";
import { noSelection } from "page/selection.js";
import { lineOfSpan } from "page/source_text.js";

/** @import {Changes} from "page/link.js" */
/** @import {Span} from "page/program.js" */

/**
 * @typedef {object} Item
 * @property {number} id
 * @property {string} group
 * @property {string} name
 * @property {Span | null} span
 * @property {string} kind The colour of its dot.
 * @property {string} meaning Of that colour.
 * @property {Changes} link Where it leads.
 */

/**
 * @param {Item[]} items
 * @returns {Map<Item, string>} For those that share a name, what tells them apart: their line, or else a number.
 */
function distinctions(items) {
  const notes = new Map();
  for (const namesakes of Map.groupBy(items, ({ group, name }) => `${group}\n${name}`).values()) {
    if (namesakes.length === 1) continue;
    const byLine = Map.groupBy(namesakes, ({ span }) => (span ? `line ${lineOfSpan(span).line}` : ""));
    for (const [line, twins] of byLine) {
      const parts = (/** @type {number} */ index) => [
        byLine.size > 1 && line,
        twins.length > 1 && `no. ${index + 1}`,
      ];
      twins.forEach((item, index) => notes.set(item, parts(index).filter(Boolean).join(", ")));
    }
  }
  return notes;
}

export class Sidebar {
  #rows = new Rows({ takesFocus: true });
  #filter = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: "Filter  /",
    ariaLabel: "Filter",
  });
  /** @type {Item[]} */
  #items = [];
  /** @type {Map<Item, string>} */
  #notes = new Map();
  #current = -1;
  #key = element("footer");

  element = element("aside", this.#filter, this.#rows.element, this.#key);

  keys = { "[": () => this.#move(-1), "]": () => this.#move(1) };

  startFiltering() {
    this.#filter.focus();
    this.#filter.select();
  }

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
    if (items !== this.#items) {
      [this.#filter.value, this.#notes] = ["", distinctions(items)];
      const dots = [...new Map(items.map(({ kind, meaning }) => [kind, meaning]))];
      fill(
        this.#key,
        legend(
          ...dots.map(
            ([kind, meaning]) =>
              /** @type {[HTMLElement, string]} */ ([element(`span.dot.${kind}`), meaning]),
          ),
        ),
      );
    }
    [this.#items, this.#current] = [items, current];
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
    const note = this.#notes.get(item);
    return element(
      `div.row.${item.id === this.#current ? "current" : ""}`,
      element(`span.dot.${item.kind}`),
      element("span.text", element("span", item.name), note && [" ", element("span.detail", note)]),
    );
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
