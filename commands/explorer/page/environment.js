// Draws one environment of the borrow checker: lenders above their borrowers, and an arrow from each loan to its
// borrow. What only one side of a join has is drawn on that side.
import { drawArrow, shape } from "page/diagram.js";
import { element, fill, rem } from "page/dom.js";

/** @import {Holder} from "page/program.js" */
/** @typedef {{chip: HTMLElement, side: string, isLoan: boolean, isMutable: boolean, loan: string}} Item */
/** @typedef {{box: HTMLElement, items: Item[], rank: number}} Drawn */
/** @typedef {{from: Drawn, loan: Item, to: Drawn, borrow: Item}} Lending */

/** Splits a value at its borrows and loans, each with its marker: `|MB l3|`. */
const itemPattern = /([|¦]?[MS][BL] l\d+[|¦]?)/;

/**
 * @param {string} text `MB l3`, `|ML l1|`
 * @returns {Item}
 */
export function drawItem(text) {
  const side = text.startsWith("|") ? "left" : text.startsWith("¦") ? "right" : "";
  const bare = side ? text.slice(1, -1) : text;
  const isLoan = bare[1] === "L";
  const chip = element(
    `span.item.${isLoan ? "loan" : "borrow"}.${side}`,
    side === "left" && "◀",
    bare,
    side === "right" && "▶",
  );
  return { chip, side, isLoan, isMutable: bare[0] === "M", loan: bare.slice(3) };
}

/**
 * @param {Holder} holder
 * @returns {Drawn}
 */
function drawHolder({ kind, name, value, variables, isChanged }) {
  const pieces = value.split(itemPattern).map((piece, index) => (index % 2 ? drawItem(piece) : piece));
  const isSet = kind === "abstraction" || kind === "pool";
  const role = { caller: "the caller's", captured: "the captured", pool: "the pool of" }[
    /** @type {string} */ (kind)
  ];
  const box = element(
    `div.holder.${kind}.${isChanged ? "changed" : ""}`,
    element("header", name, role && element("span.role", ` ${role} ${variables.join(", ")}`)),
    element(
      "div.value",
      pieces.map((piece) => (typeof piece !== "string" ? piece.chip : isSet ? " " : piece)),
    ),
  );
  return { box, items: pieces.filter((piece) => typeof piece !== "string"), rank: -1 };
}

/**
 * @param {Drawn[]} holders
 * @returns {Lending[]}
 */
function lendingsAmong(holders) {
  const all = holders.flatMap((holder) => holder.items.map((item) => ({ holder, item })));
  const byLoan = Map.groupBy(all, ({ item }) => item.loan);
  return all.flatMap(({ holder: from, item: loan }) =>
    (loan.isLoan ? (byLoan.get(loan.loan) ?? []) : [])
      .filter(({ holder, item }) => !item.isLoan && holder !== from)
      .filter(({ item }) => !item.side || !loan.side || item.side === loan.side)
      .map(({ holder: to, item: borrow }) => ({ from, loan, to, borrow })),
  );
}

/**
 * Gives a holder the rank after that of its lowest lender. A cycle is cut where it is first met.
 * @param {Drawn} holder
 * @param {Map<Drawn, Lending[]>} lendingsTo
 * @returns {number}
 */
function rankOf(holder, lendingsTo) {
  if (holder.rank >= 0) return holder.rank;
  holder.rank = 0;
  const ranks = (lendingsTo.get(holder) ?? []).map(({ from }) => rankOf(from, lendingsTo) + 1);
  return (holder.rank = Math.max(0, ...ranks));
}

/**
 * @param {Drawn[]} holders Of one rank.
 * @returns {HTMLElement[]}
 */
function drawRank(holders) {
  const lanes = Map.groupBy(holders, ({ items }) =>
    items.every(({ side }) => side === items[0].side) ? items[0].side : "",
  );
  const lane = (/** @type {string} */ side) =>
    element(
      "div.lane",
      (lanes.get(side) ?? []).map(({ box }) => box),
    );
  const rows =
    lanes.has("left") || lanes.has("right") ? [element("div.rank", lane("left"), lane("right"))] : [];
  return lanes.has("") ? [...rows, element("div.rank", lane(""))] : rows;
}

export class Environment {
  #arrows = shape("svg", {});
  #drawing = element("div.ranks");
  /** @type {Lending[]} */
  #lendings = [];

  element = element("div.environment", this.#drawing);

  constructor() {
    new ResizeObserver(() => this.#drawArrows()).observe(this.#drawing);
  }

  /** @param {Holder[]} environment */
  show(environment) {
    const linked = environment.map(drawHolder).filter(({ items }) => items.length > 0);
    const others = environment.filter(({ value }) => !itemPattern.test(value));
    this.#lendings = lendingsAmong(linked);
    const lendingsTo = Map.groupBy(this.#lendings, ({ to }) => to);
    const ranks = [...Map.groupBy(linked, (holder) => rankOf(holder, lendingsTo))].sort(([a], [b]) => a - b);
    fill(
      this.#drawing,
      this.#arrows,
      ranks.flatMap(([, holders]) => drawRank(holders)),
      others.length > 0 &&
        element(
          "p.detail",
          `Neither lent nor borrowed: ${others.map(({ name, value }) => `${name} -> ${value}`).join("; ")}`,
        ),
    );
    this.#drawArrows();
    this.#drawing.querySelector(".changed")?.scrollIntoView({ block: "nearest" });
  }

  #drawArrows() {
    const origin = this.#drawing.getBoundingClientRect();
    const end = (
      /** @type {Item} */ { chip },
      /** @type {Drawn} */ { box },
      /** @type {"top" | "bottom"} */ edge,
    ) => {
      const { left, width } = chip.getBoundingClientRect();
      return { x: left + width / 2 - origin.left, y: box.getBoundingClientRect()[edge] - origin.top };
    };
    const arrows = this.#lendings.map(({ from, loan, to, borrow }) => {
      const [tail, tip] = [end(loan, from, "bottom"), end(borrow, to, "top")];
      tip.y -= rem() / 5; // Clear of the mark of a change.
      const bends = [tail, tip].map(({ x }) => ({ x, y: tip.y - rem() }));
      return drawArrow({ kind: loan.isMutable ? "mutable" : "shared", label: "" }, [tail, ...bends, tip]);
    });
    this.#arrows.replaceChildren(...arrows);
  }
}
