// Replays the borrow checker at one merge point. Each arrow goes from a loan to its borrow.
import { itemPattern, readTrace } from "page/borrow_trace.js";
import { Diagram } from "page/diagram.js";
import { element, fill, pane, prose } from "page/dom.js";
import { indexIn } from "page/link.js";
import { program } from "page/program.js";
import { Replay } from "page/replay.js";
import { Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { lineOfSpan } from "page/source_text.js";
import { emptyScreen } from "page/view.js";

/** @import {BorrowStep, Holder} from "page/borrow_trace.js" */
/** @import {Arrow} from "page/diagram.js" */
/** @import {Link} from "page/link.js" */
/** @import {MergePoint} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/** @type {Record<string, string>} */
const captions = {
  entry: "Control enters the loop with this environment.",
  head: "Without its dead variables, and reduced, this is the environment that the body starts from.",
  back: "The body has run, and this comes round the back edge.",
  left: "This comes from one side of the merge.",
  right: "This comes from the other side.",
  convert: "Each anonymous value becomes an abstraction, which keeps only its borrows and loans.",
  reduce: "Reduced: no fresh abstraction lends to another.",
  join: "The two sides are paired. `|x|` exists only on the left, and `¦x¦` only on the right.",
  collapse: "Collapsed: no marker is left, and one environment covers both sides.",
  pools: "A pool has every borrow that a store through a `&mut` may have left in these variables.",
};

/**
 * @param {BorrowStep} step
 * @returns {string}
 */
function captionOf({ label, text }) {
  if (label === "merge")
    return `Merge \`${text.split(":")[0]}\`. A loan and its borrow cancel, and \`|x|\` fuses with \`¦x¦\`.`;
  return label === "fixed"
    ? `The head is the same but for names, so this is the fixed point: \`${text}\`.`
    : (captions[label] ?? label);
}

/**
 * @param {Holder} holder
 * @param {boolean} isChanged
 * @returns {HTMLElement}
 */
function drawHolder({ kind, name, text }, isChanged) {
  const value = element("div.value");
  const separate = (/** @type {string} */ between) => (kind === "abstraction" ? "" : between);
  let done = 0;
  for (const item of text.matchAll(itemPattern)) {
    const [whole, marker, , side] = item;
    value.append(
      separate(text.slice(done, item.index)),
      element(`span.item.${side === "B" ? "borrow" : "loan"}.${marker && "one-sided"}`, whole),
    );
    done = item.index + whole.length;
  }
  value.append(separate(text.slice(done)));
  return element(`div.box.holder.${kind}.${isChanged ? "current" : ""}`, element("header", name), value);
}

/**
 * @param {Holder[]} holders
 * @returns {Arrow[]}
 */
function arrowsBetween(holders) {
  const items = holders.flatMap(({ text }, holder) =>
    Array.from(text.matchAll(itemPattern), ([, marker, mode, side, loan]) => ({
      holder: `h${holder}`,
      marker,
      mode,
      side,
      loan,
    })),
  );
  const borrows = Map.groupBy(
    items.filter(({ side }) => side === "B"),
    ({ loan }) => loan,
  );
  return items
    .filter(({ side }) => side === "L")
    .flatMap((lender) =>
      (borrows.get(lender.loan) ?? [])
        .filter(({ marker }) => !marker || !lender.marker || marker === lender.marker)
        .map(({ holder }) => ({
          from: lender.holder,
          to: holder,
          kind: lender.mode === "M" ? "mutable" : "shared",
          label: lender.loan,
        })),
    );
}

/**
 * @param {MergePoint} point
 * @returns {string}
 */
function nameOfPoint({ isLoop, span }) {
  return (isLoop ? "loop" : "join") + (span ? ` at line ${lineOfSpan(span).line}` : "");
}

/**
 * @param {Link} link
 * @returns {number} By default, the first loop.
 */
function chosenPoint(link) {
  return indexIn(link.point ?? program.borrows.findIndex(({ isLoop }) => isLoop), program.borrows.length);
}

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const point = program.borrows[chosenPoint(firstLink)];
  if (!point)
    return emptyScreen(
      "No borrows meet here",
      "This replays the borrow checker wherever control merges in a function that has a `&` or a `&mut`. `samples/lecture.ml` has one.",
    );
  const steps = readTrace(point.trace);
  const replay = new Replay(steps.length, (index) => [
    element("span.step-label", steps[index].label),
    steps[index].text,
  ]);
  const source = new SourcePane(point.span);
  const diagram = new Diagram();
  const plain = element("footer");
  const legend = [element("span.item.loan", "loan"), "→", element("span.item.borrow", "borrow")];
  const drawing = pane(
    "graph",
    [element("strong", "Environment"), element("span.detail", legend), diagram.controls],
    diagram.element,
    plain,
  );

  /** @param {Link} link */
  function update(link) {
    const index = replay.show(link);
    const { environment } = steps[index];
    const spell = (/** @type {Holder} */ { name, text }) => `${name} -> ${text}`;
    const before = new Set(steps[Math.max(0, index - 1)].environment.map(spell));
    const linked = environment.filter(({ text }) => text.search(itemPattern) >= 0);
    const others = environment.filter((holder) => !linked.includes(holder));
    fill(replay.caption, prose(captionOf(steps[index])));
    fill(plain, `Neither lent nor borrowed: ${others.map(spell).join("; ") || "nothing"}`);
    source.show(new Selection(link), point.span);
    diagram.draw(
      new Map(linked.map((holder, place) => [`h${place}`, drawHolder(holder, !before.has(spell(holder)))])),
      arrowsBetween(linked),
    );
  }

  const heading = element(
    "div.heading",
    element("div.title", element("h1", point.function), nameOfPoint(point)),
  );
  const panes = element("div.panes", drawing, element("div.column.wide", source.element, replay.list));
  return {
    element: element("div.screen", heading, replay.bar, panes),
    update,
    keys: { ...replay.keys, ...source.keys },
  };
}

/** @type {View} */
export const borrowsView = {
  name: "borrows",
  title: "Borrows",
  items: program.borrows.map((point, id) => ({
    id,
    group: point.function,
    name: nameOfPoint(point),
    kind: point.isLoop ? "loop" : "",
    link: { point: id },
  })),
  itemOf: chosenPoint,
  open,
};
