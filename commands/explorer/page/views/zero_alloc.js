// Replays the zero-alloc check on one component of the call graph, a block at a time.
import { button, element, fill, pane, prose } from "page/dom.js";
import { chosenFunction, functionHeading, functionItems } from "page/functions.js";
import { GraphPane } from "page/graph_pane.js";
import { visit } from "page/link.js";
import { versionAt } from "page/listing.js";
import { functionById, program } from "page/program.js";
import { Replay } from "page/replay.js";
import { noSelection, Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { bottom, drawSummary, risen } from "page/verdicts.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Child} from "page/dom.js" */
/** @import {Link} from "page/link.js" */
/** @import {Edge, Round, Summary} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * @typedef {object} Step
 * @property {"start" | "visit" | "summary"} kind
 * @property {Round} round
 * @property {number} done How many of the round's visits have been made.
 * @property {number} block
 * @property {Summary} before
 * @property {Summary} after
 */

const checkStage = program.stages.findIndex(({ name }) => name === "zero-alloc");
const functionByName = new Map(program.functions.map((each) => [`call ${each.name}`, each]));

/**
 * @param {Round} round
 * @returns {Step[]}
 */
function stepsOf(round) {
  /** @type {Step[]} */
  const steps = [{ kind: "start", round, done: 0, block: 0, before: bottom, after: bottom }];
  /** @type {Map<number, Summary>} */
  const values = new Map();
  for (const { block, value } of round.visits) {
    steps.push({
      kind: "visit",
      round,
      done: steps.length,
      block,
      before: values.get(block) ?? bottom,
      after: value,
    });
    values.set(block, value);
  }
  return [
    ...steps,
    { kind: "summary", round, done: round.visits.length, block: 0, before: round.before, after: round.after },
  ];
}

/**
 * @param {Step} step
 * @returns {string}
 */
function changeOf({ before, after }) {
  return risen(before, after)
    .map((outcome) => `${outcome} rises to ${after[outcome]}`)
    .join(", ");
}

/**
 * @param {Step} step
 * @param {boolean} isLast
 * @returns {string}
 */
function captionOf(step, isLast) {
  const { kind, round, block } = step;
  const change = changeOf(step);
  if (kind === "start") {
    const phase = round.endless_loops ? "" : " It is recursive, so endless loops wait until nor is final.";
    return `Analyse \`${round.function}\` backwards. Every block starts at bot: no path is known.${phase}`;
  }
  if (kind === "visit")
    return change
      ? `At the start of \`b${block}\`, ${change}.`
      : `\`b${block}\` stays as it was, so its predecessors need no visit.`;
  const isAssumed =
    risen(round.visits.findLast((each) => each.block === 0)?.value ?? bottom, round.after).length > 0;
  const rule = `The entry's value${isAssumed ? ", lowered by the assumption," : ""} is the summary of \`${round.function}\``;
  return `${rule}: ${change || "nothing rises"}.${isLast ? " This is the least fixed point." : ""}`;
}

/**
 * @param {Step} step
 * @returns {Child[]}
 */
function describe(step) {
  const label = step.kind === "visit" ? `  b${step.block}` : step.kind;
  return [
    element("span.step-label", label),
    step.kind === "start" ? element("strong", step.round.function) : changeOf(step) || "no change",
  ];
}

/**
 * @param {string} instruction
 * @returns {Child} A call leads to its callee's replay.
 */
function drawInstruction(instruction) {
  const callee = functionByName.get(instruction);
  return callee
    ? button("place", instruction, () => visit({ ...noSelection, function: callee.id, step: undefined }))
    : instruction;
}

/**
 * @param {Step} step
 * @param {Edge[]} edges
 * @param {Map<number, Summary>} values Before the step.
 * @returns {HTMLElement[]} What the step's value is made from, then the value.
 */
function termsOf({ kind, round, block, before, after }, edges, values) {
  /** @type {(label: Child, summary: Summary, old?: Summary) => HTMLElement} */
  const term = (label, summary, old) =>
    element("div.term", element("span", label), drawSummary(summary, old));
  if (kind !== "visit")
    return [
      term("summary so far", round.before),
      ...(kind === "summary" ? [term(element("strong", "new summary"), after, before)] : []),
    ];
  const isHeader = edges.some(([, to, edge]) => to === block && edge === "back");
  const successors = new Map(edges.filter(([from]) => from === block).map(([, to, edge]) => [to, edge]));
  return [
    ...(isHeader ? [term("a loop may not end", { ...bottom, div: "safe" })] : []),
    ...round.effects
      .filter((site) => site.block === block)
      .map((site) => term(drawInstruction(site.instruction), site.effect)),
    ...[...successors].map(([to, edge]) =>
      term(`${edge === "exception" ? "handler" : "then"} b${to}`, values.get(to) ?? bottom),
    ),
    ...(successors.size === 0 ? [term("then, if it goes on, return", { ...bottom, nor: "safe" })] : []),
    term(element("strong", `start of b${block}`), after, before),
  ];
}

/**
 * @param {Round} round
 * @param {number} done
 * @returns {Map<number, Summary>} Each block's value after that many visits.
 */
function valuesAfter(round, done) {
  return new Map(round.visits.slice(0, done).map(({ block, value }) => [block, value]));
}

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const compiled = chosenFunction(firstLink);
  if (!compiled || checkStage < 0) return stoppedScreen();
  const component = program.zeroAlloc.find(({ id }) => id === compiled.id)?.component;
  const steps = program.zeroAlloc.filter((round) => round.component === component).flatMap(stepsOf);
  if (steps.length === 0)
    return emptyScreen("Nothing to check", `\`${compiled.name}\` was inlined or dropped before the check.`);

  const replay = new Replay(steps.length, (index) => describe(steps[index]));
  const graph = new GraphPane(() => element("div.banner", drawSummary(bottom)));
  const source = new SourcePane(compiled.span);
  const terms = element("div.terms");
  const side = element(
    "div.column",
    pane("equation", element("strong", "Equation"), terms),
    source.element,
    replay.list,
  );

  /** @param {Link} link */
  function update(link) {
    const index = replay.show(link);
    const step = steps[index];
    const version = versionAt(functionById.get(step.round.id)?.versions ?? [], checkStage);
    const selection = new Selection(link);
    fill(replay.caption, prose(captionOf(step, index === steps.length - 1)));
    fill(terms, termsOf(step, version.edges, valuesAfter(step.round, step.done - 1)));
    source.show(selection, functionById.get(step.round.id)?.span);
    graph.show(step.round.function, version, selection, link.line || link.origin ? undefined : step.block);
    const values = valuesAfter(step.round, step.done);
    for (const [block, box] of graph.boxes) {
      const isCurrent = step.kind !== "start" && block === step.block;
      box.classList.toggle("current", isCurrent);
      const old = isCurrent && step.kind === "visit" ? step.before : undefined;
      box.querySelector(".banner")?.replaceChildren(drawSummary(values.get(block) ?? bottom, old));
    }
  }

  const panes = element("div.panes", graph.element, side);
  return {
    element: element("div.screen", functionHeading(compiled), replay.bar, panes),
    update,
    keys: { ...replay.keys, ...source.keys },
  };
}

/** @type {View} */
export const zeroAllocView = {
  name: "zero-alloc",
  title: "Zero-alloc",
  items: functionItems,
  itemOf: (link) => chosenFunction(link)?.id ?? -1,
  open,
};
