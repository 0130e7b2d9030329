// Replays the zero-alloc check on one component of the call graph, a block at a time.
import { button, element, fill, legend, pane, prose } from "page/dom.js";
import { chosenFunction, functionItems, functionTitle } from "page/functions.js";
import { edgeLegend, GraphPane } from "page/graph_pane.js";
import { visit } from "page/link.js";
import { versionAt } from "page/listing.js";
import { functionById, program } from "page/program.js";
import { Replay } from "page/replay.js";
import { noSelection, Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { atLine } from "page/source_text.js";
import { bottom, drawSummary, judge, meanings, outcomes, risen, verdictLegend } from "page/verdicts.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Child} from "page/dom.js" */
/** @import {Link} from "page/link.js" */
/** @import {Round, Summary, Term, Visit} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * A round's start and its summary are shown like visits of its entry. `done` counts the visits made so far.
 * @typedef {Visit & {kind: "start" | "visit" | "summary", round: Round, done: number}} Step
 */

const checkStage = program.stages.findIndex(({ name }) => name === "zero-alloc");

/**
 * @param {Round} round
 * @returns {Step[]}
 */
function stepsOf(round) {
  const { visits, before, after } = round;
  const value = visits.findLast(({ block }) => block === 0)?.after ?? bottom;
  /** @type {Term} */
  const entry = { kind: "successor", target: 0, value };
  return [
    { kind: "start", round, done: 0, block: 0, terms: [], before, after: before },
    ...visits.map((each, index) => /** @type {Step} */ ({ ...each, kind: "visit", round, done: index + 1 })),
    { kind: "summary", round, done: visits.length, block: 0, terms: [entry], before, after },
  ];
}

const nameOf = (/** @type {number} */ id) => `\`${functionById.get(id)?.name}\``;

/**
 * @param {Round} round
 * @param {number} [block]
 * @returns {string} "`b2` at line 9"
 */
function nameOfBlock(round, block = 0) {
  return `\`b${block}\`${atLine(round.blocks[block])}`;
}

/**
 * @param {Term} term
 * @param {Round} round
 * @returns {string} What a path can do, as in "it can ...".
 */
function phraseOf({ kind, value, target, text = "", callee }, round) {
  if (kind === "instruction") return callee === undefined ? text : text.replace(/ (.*)/, " `$1`");
  if (kind === "loop")
    return value.ctl === "bot" ? "go round this loop for ever" : "stay in this endless loop";
  if (kind === "handler") return `raise into ${nameOfBlock(round, target)}`;
  return kind === "exit" ? "return" : `go to ${nameOfBlock(round, target)}`;
}

/**
 * @param {Step} step
 * @param {boolean} isLast
 * @returns {string} Without its full stop.
 */
function explain(step, isLast) {
  const { kind, round, block, before, after, rise } = step;
  const name = nameOf(round.id);
  if (kind === "start") {
    if (round.reason === "first")
      return `The check reads ${name} backwards, from its ways out, and every block starts at bot because no path is known yet`;
    return round.reason === "callee"
      ? `The check reads ${name} again, because it calls ${nameOf(round.callee)}, whose summary has changed`
      : `The check reads ${name} once more, because it now knows which calls return, and so which loops are endless`;
  }
  if (kind === "summary") {
    const rule = `The value at its entry${round.assumed ? ", cut down to its assumption," : ""} is the summary of ${name}`;
    if (isLast)
      return `${rule}, and as nothing else can rise this is the least fixed point: it ${judge(after).words}`;
    if (!round.queued) return `${rule}, which stays as it was`;
    const callers =
      round.queued.length === 1
        ? `its caller ${nameOf(round.queued[0])} is`
        : `its ${round.queued.length} callers are`;
    return `${rule}, which ${risen(before, after).length > 0 ? "has risen" : "now covers more exceptions"}, so ${callers} read again`;
  }
  const place = nameOfBlock(round, block);
  if (!rise) {
    return step.hasChanged
      ? `No verdict rises at ${place}, but more is known of its exceptions, so the blocks before it are queued again`
      : `Nothing rises at ${place}, because its equation gives what it had, so no block is queued again`;
  }
  const { outcome, isInherited } = rise;
  const term = step.terms[rise.term];
  const news =
    after[outcome] === "top"
      ? `a path that ${meanings[outcome]} may now allocate`
      : `there is now a path that ${meanings[outcome]}, with no allocation`;
  const loops =
    term.callee !== undefined && outcome === "div" && after.div === "safe" ? ", which may not end" : "";
  return `From ${place} ${news}, because it can ${phraseOf(term, round)}${isInherited ? ", which has such a path" : loops}`;
}

/**
 * @param {Step} step
 * @returns {[label: string, text: string]}
 */
function describe({ kind, round, block, before, after }) {
  if (kind === "start") return [kind, functionById.get(round.id)?.name.replace(/^\w+\./, "") ?? ""];
  const rises = risen(before, after).map((outcome) => `${outcome}\u00a0${after[outcome]}`);
  return [kind === "visit" ? `b${block}` : kind, rises.join(", ") || "no change"];
}

/**
 * The first term follows `=`. One after an instruction follows `then`, and any other `or`.
 * @param {Step} step
 * @returns {HTMLElement[]}
 */
function drawTerms(step) {
  const { kind, round, terms } = step;
  /** @type {(operator: string, label: Child[], value: Summary, isCause?: boolean) => HTMLElement} */
  const drawTerm = (operator, label, value, isCause) =>
    element(
      `div.term.${isCause ? "cause" : ""}`,
      element("span.operator", operator),
      element("span.text", label),
      drawSummary(value),
    );
  if (kind === "start") return [element("p.detail", "The next step solves a block's equation.")];
  if (kind === "summary") {
    const entry = drawTerm("=", prose(`the entry, ${nameOfBlock(round)}`), terms[0].value);
    return round.assumed ? [entry, drawTerm("at most", ["its assumption"], round.assumed)] : [entry];
  }
  return terms.map((term, index) => {
    const label = prose(phraseOf(term, round));
    const openCallee = () => visit({ ...noSelection, function: term.callee, step: undefined });
    return drawTerm(
      index === 0 ? "=" : terms[index - 1].kind === "instruction" ? "then" : "or",
      term.callee === undefined ? label : [button("place", label, openCallee)],
      term.value,
      index === step.rise?.term,
    );
  });
}

/** @returns {HTMLElement} */
function drawLegend() {
  return legend(
    ...outcomes.map((each) => /** @type {[Child, string]} */ ([element("code", each), meanings[each]])),
    ...verdictLegend(),
    [element("span.verdict.safe.risen", "solid"), "just rose"],
    [element("strong", "then"), "its `nor` paths go on below"],
    [element("strong", "or"), "the higher"],
    ...edgeLegend(),
  );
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

  const replay = new Replay(
    functionTitle(compiled),
    steps.length,
    (index) => describe(steps[index]),
    (index) => `${explain(steps[index], index === steps.length - 1)}.`,
  );
  let shownRound = steps[0].round;
  const graph = new GraphPane((block) => [
    element("header", prose(nameOfBlock(shownRound, block))),
    element("div.banner", drawSummary(bottom)),
  ]);
  const source = new SourcePane(compiled.span);
  const result = element("div.term.result");
  const terms = element("div.terms");

  /** @param {Link} link */
  function update(link) {
    const step = steps[replay.show(link)];
    const { kind, round, block, before, after } = step;
    const analysed = functionById.get(round.id);
    shownRound = round;
    const subject =
      kind === "visit"
        ? `From ${nameOfBlock(round, block)}`
        : kind === "start"
          ? "Summary so far"
          : "Summary";
    fill(result, element("strong.text", prose(subject)), drawSummary(after, before));
    fill(terms, drawTerms(step));
    terms.querySelector(".cause")?.scrollIntoView({ block: "nearest" });

    const selection = new Selection(link);
    source.show(
      selection,
      kind === "visit"
        ? ((step.rise && step.terms[step.rise.term].span) ?? round.blocks[block])
        : analysed?.span,
    );
    graph.show(
      "",
      versionAt(analysed?.versions ?? [], checkStage),
      selection,
      selection.key ? undefined : block,
    );
    const values = new Map(round.visits.slice(0, step.done).map((each) => [each.block, each.after]));
    for (const [drawn, box] of graph.boxes) {
      const isCurrent = kind !== "start" && drawn === block;
      box.classList.toggle("current", isCurrent);
      const old = isCurrent && kind === "visit" ? before : undefined;
      box.querySelector(".banner")?.replaceChildren(drawSummary(values.get(drawn) ?? bottom, old));
    }
  }

  const side = element(
    "div.column.wide",
    pane("equation", result, terms),
    element("div.pair", source.element, replay.list),
  );
  return {
    element: element("div.screen", replay.bar, element("div.panes", graph.element, side), drawLegend()),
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
