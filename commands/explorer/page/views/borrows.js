// Replays the borrow checker at one merge point.
import { element, fill, legend, listed, pane, prose, unquoted } from "page/dom.js";
import { drawItem, Environment } from "page/environment.js";
import { indexIn } from "page/link.js";
import { program } from "page/program.js";
import { Replay } from "page/replay.js";
import { Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { atLine, excerpt } from "page/source_text.js";
import { emptyScreen } from "page/view.js";

/** @import {Link} from "page/link.js" */
/** @import {BorrowStep, Holder, MergePoint, Side} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * @param {Side | undefined} side
 * @returns {string} "the back edge at line 33". Two paths may share a line, so a path is also quoted.
 */
function nameOfSide(side) {
  if (!side) return "";
  const quote = side.name === "the path" && side.span ? ` through \`${excerpt(side.span)}\`` : "";
  return side.name + quote + atLine(side.span);
}

/**
 * @param {BorrowStep} step
 * @param {...Holder["kind"]} kinds
 * @returns {string[]} The names of the holders of those kinds that it has changed.
 */
function changed({ environment }, ...kinds) {
  return environment
    .filter(({ kind, isChanged }) => isChanged && kinds.includes(kind))
    .map(({ name }) => name);
}

/**
 * @param {BorrowStep} step
 * @returns {string} ": `cur` borrows from `chain`", of the variable that is most in question.
 */
function borrowing({ environment }) {
  const borrowers = environment.filter(({ kind, variables }) => kind === "variable" && variables.length > 0);
  const borrower = borrowers.findLast(({ isChanged }) => isChanged) ?? borrowers.at(-1);
  return borrower ? `: \`${borrower.name}\` borrows from ${listed(borrower.variables)}` : "";
}

/**
 * @param {BorrowStep} step
 * @returns {string} Without its full stop.
 */
function explain(step) {
  const { label, text, sides, side, merge, environment } = step;
  const from = side ? nameOfSide(sides?.[side]) : "";
  const variables = changed(step, "variable");
  if (merge) {
    const loan = `\`l${merge.loan}\`${merge.taken ? ` (of \`${excerpt(merge.taken)}\`${atLine(merge.taken)})` : ""}`;
    const why = merge.isFusion
      ? `each has ${loan} from one side, so it is there whichever way control came`
      : `one lends ${loan} to the other, and inside one abstraction that borrow cancels`;
    return `\`A${merge.removed}\` merges into \`A${merge.kept}\`, because ${why}`;
  }
  switch (label) {
    case "captures":
      return `This function captures ${listed(text?.split(", ") ?? [])}, which the code around it lends for each call, as it would an argument`;
    case "entry":
      return `Control enters the loop, with what the code before it has lent${borrowing(step)}`;
    case "head":
      return sides
        ? "The join is not what the loop's head had, so it becomes the new head, and the body is checked again"
        : `The loop's head drops the variables that are not used again, and the body starts from the rest${borrowing(step)}`;
    case "back":
      return `The body has changed ${listed(variables) || "no variable"}, so what comes round ${from} is joined with the loop's head`;
    case "left":
    case "right":
      return `The ${label} side of the join is ${from}${borrowing(step)}`;
    case "convert":
      return `On the ${side || "joined"} side, what no variable holds any more becomes ${listed(changed(step, "abstraction", "pool"))}, since all that matters now is who lends to whom`;
    case "reduce":
      return `No new abstraction lends to another now, so the chain is as short as it can be${borrowing(step)}`;
    case "join": {
      const outcome =
        variables.length > 0
          ? `${listed(variables)} must stand for what both sides had`
          : "what only one has is marked";
      return `The join pairs ${nameOfSide(sides?.left)}, on the left, with ${nameOfSide(sides?.right)}, on the right, and ${outcome}`;
    }
    case "collapse":
      return `Nothing belongs to just one side now, so this one environment covers both${borrowing(step)}`;
    case "pools": {
      const [{ name, variables: users }] = environment.filter(({ kind }) => kind === "pool");
      return `\`${name}\` is the pool of ${listed(users)}: a store through one may reach another, so it keeps every borrow that may be there`;
    }
    case "fixed":
      return `This is the loop's head again but for names (${text}), so it is the fixed point${borrowing(step)}`;
    default:
      return label;
  }
}

/**
 * @param {BorrowStep} step
 * @returns {[label: string, text: string]}
 */
function describe(step) {
  const { label, merge, side, sides } = step;
  if (merge) return [label, `A${merge.removed} into A${merge.kept}`];
  if (["back", "left", "right"].includes(label) && side) return [label, unquoted(nameOfSide(sides?.[side]))];
  return [label, changed(step, "variable", "abstraction", "pool").join(", ")];
}

/**
 * @param {BorrowStep} step
 * @param {"left" | "right"} side
 * @returns {HTMLElement}
 */
function drawSide(step, side) {
  const name = prose(nameOfSide(step.sides?.[side]));
  const state = step.side && step.side !== side ? "idle" : "";
  return element(`div.side.${side}.${state}`, side === "left" ? ["◀ ", ...name] : [...name, " ▶"]);
}

/** @returns {HTMLElement} */
function drawLegend() {
  const chip = (/** @type {string} */ text) => drawItem(text).chip;
  return legend(
    [chip("MB"), "mutable borrow"],
    [chip("ML"), "its loan"],
    [[chip("SB"), chip("SL")], "the same, shared"],
    [element("code", "s"), "plain value"],
    [element("code", "⊥"), "unusable"],
    [element("code", "_"), "in no variable"],
    [element("code", "A1"), "lends what it borrows"],
    ["→", "from a loan to its borrow"],
    [[chip("|MB|"), chip("¦MB¦")], "on that side only"],
    [element("span.marked", "marked"), "just changed"],
  );
}

/**
 * @param {MergePoint} point
 * @returns {string}
 */
function nameOfPoint({ kind, span }) {
  return kind + atLine(span);
}

/**
 * @param {Link} link
 * @returns {number} By default, the first loop.
 */
function chosenPoint(link) {
  return indexIn(
    link.point ?? program.borrows.findIndex(({ kind }) => kind === "loop"),
    program.borrows.length,
  );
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
  const { steps } = point;
  const replay = new Replay(
    element("div.title", element("h1", point.function), nameOfPoint(point)),
    steps.length,
    (index) => describe(steps[index]),
    (index) => `${explain(steps[index])}.`,
  );
  const source = new SourcePane(point.span);
  const environment = new Environment();
  const sides = element("div.sides");

  /** @param {Link} link */
  function update(link) {
    const step = steps[replay.show(link)];
    fill(sides, step.sides && [drawSide(step, "left"), drawSide(step, "right")]);
    environment.show(step.environment);
    const place = step.merge?.taken ?? (step.side ? step.sides?.[step.side].span : null);
    source.show(new Selection(link), place ?? point.span);
  }

  const drawing = pane("wide", element("strong", "Environment"), sides, environment.element);
  const panes = element("div.panes", drawing, element("div.column", source.element, replay.list));
  return {
    element: element("div.screen", replay.bar, panes, drawLegend()),
    update,
    keys: { ...replay.keys, ...source.keys },
    source,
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
    span: point.span,
    kind: point.kind === "loop" ? "loop" : "",
    meaning: point.kind === "loop" ? "a loop" : "any other point",
    link: { point: id },
  })),
  itemOf: chosenPoint,
  open,
};
