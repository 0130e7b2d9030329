// A function's control-flow graph, with its code in the blocks.
import { counted, element, fill, pane } from "page/dom.js";
import { Diagram } from "page/diagram.js";
import { drawCode, linesOf } from "page/listing.js";
import { program } from "page/program.js";
import { selectOrigin } from "page/selection.js";

/** @import {Line} from "page/listing.js" */
/** @import {Edge, Version} from "page/program.js" */
/** @import {Selection} from "page/selection.js" */

// Layout takes more than linear time, so only part of a larger graph is drawn.
const mostBlocks = 80;
const mostLines = 60;

/**
 * @param {Edge[]} edges
 * @param {number[]} blocks
 * @param {number} centre
 * @returns {Set<number>} The blocks to draw: all, or else the nearest, along edges in either direction.
 */
function blocksNear(edges, blocks, centre) {
  if (blocks.length <= mostBlocks) return new Set(blocks);
  const neighbours = Map.groupBy(
    edges.flatMap(([from, to]) => [
      [from, to],
      [to, from],
    ]),
    ([from]) => from,
  );
  const near = new Set([centre]);
  for (const block of near) {
    for (const [, next] of neighbours.get(block) ?? []) if (near.size < mostBlocks) near.add(next);
  }
  return near;
}

/** @returns {[sample: HTMLElement, meaning: string][]} */
export function edgeLegend() {
  return [
    [element("span.edge.back"), "back edge"],
    [element("span.edge.exception"), "exception"],
  ];
}

export class GraphPane {
  #diagram = new Diagram();
  #title = element("span.detail");
  /** @type {Version | undefined} */
  #version;
  /** @type {[HTMLElement, Line][]} */
  #rows = [];
  /** @type {Map<number, HTMLElement>} The blocks that are drawn. */
  boxes = new Map();

  element = pane(
    "graph",
    [element("strong", "Graph"), this.#title, this.#diagram.controls],
    this.#diagram.element,
  );

  /** @param {(block: number) => HTMLElement[]} [outline] What to draw in a block, in place of its code. */
  constructor(outline) {
    this.outline = outline;
  }

  /**
   * @param {string} title It goes before the count of blocks.
   * @param {Version} version
   * @param {Selection} selection
   * @param {number} [focus] The block to keep in sight. By default, the first that has something selected.
   */
  show(title, version, selection, focus) {
    const lines = linesOf(version).filter(({ block }) => block >= 0);
    const isNew = version !== this.#version;
    focus ??= lines.find(({ origin }) => selection.markOf(origin) === "selected")?.block;
    if (isNew || (focus !== undefined && !this.boxes.has(focus)))
      this.#draw(title, version, lines, focus ?? 0);

    for (const [row, { origin }] of this.#rows) row.className = `row ${selection.markOf(origin)}`;
    const box = this.boxes.get(focus ?? (isNew ? 0 : -1));
    // A block may be taller than the pane, so what matters most in it is brought into sight last.
    for (const part of [box, box?.querySelector(".selected") ?? box?.querySelector("header")])
      part?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * @param {string} title
   * @param {Version} version
   * @param {Line[]} lines
   * @param {number} centre
   */
  #draw(title, version, lines, centre) {
    const linesByBlock = Map.groupBy(lines, ({ block }) => block);
    const edges = program.graphs[version.graph];
    const shown = blocksNear(edges, [...linesByBlock.keys()], centre);
    this.#version = version;
    this.#rows = [];
    this.boxes = new Map([...shown].map((block) => [block, this.#box(block, linesByBlock.get(block) ?? [])]));
    const part = shown.size < linesByBlock.size ? `the ${shown.size} nearest to the selection, of ` : "";
    fill(this.#title, `${title}${part}${counted(linesByBlock.size, "block")}`);
    this.#diagram.draw(
      new Map([...this.boxes].map(([block, box]) => [`b${block}`, box])),
      edges
        .filter(([from, to]) => shown.has(from) && shown.has(to))
        .map(([from, to, kind, label]) => ({ from: `b${from}`, to: `b${to}`, kind, label })),
    );
  }

  /**
   * @param {number} block
   * @param {Line[]} lines
   * @returns {HTMLElement}
   */
  #box(block, lines) {
    if (this.outline) return element("div.box", this.outline(block));
    const hasLabel = /^\S/.test(lines[0].text); // Cmm's entry has none.
    const rows = lines.slice(Number(hasLabel), mostLines).map((line) => {
      const row = element("div.row", drawCode({ ...line, text: line.text.slice(1) }));
      row.addEventListener("click", () => selectOrigin(line.origin));
      this.#rows.push([row, line]);
      return row;
    });
    const heading = element("header", hasLabel ? lines[0].text : `b${block}: entry`);
    const rest =
      lines.length > mostLines && element("div.row.comment", ` and ${lines.length - mostLines} more`);
    return element("div.box", heading, rows, rest);
  }
}
