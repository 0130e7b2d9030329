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
/** @import {Outcome, Round, Summary, Term} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * @typedef {object} Step
 * @property {"start" | "visit" | "summary"} kind
 * @property {Round} round
 * @property {Round} [previous] The function's last round before this one.
 * @property {number} done How many of the round's visits have been made.
 * @property {number} block
 * @property {Term[]} terms
 * @property {Summary} before
 * @property {Summary} after
 */

const checkStage = program.stages.findIndex(({ name }) => name === "zero-alloc");

/**
 * @param {Round} round
 * @param {number} index
 * @param {Round[]} rounds Those of its component.
 * @returns {Step[]}
 */
function stepsOf(round, index, rounds) {
  const { id, visits, before, after } = round;
  const previous = rounds.findLast((each, earlier) => earlier < index && each.id === id);
  /** @type {Step[]} */
  const steps = [{ kind: "start", round, previous, done: 0, block: 0, terms: [], before, after: before }];
  /** @type {Map<number, Summary>} */
  const values = new Map();
  for (const { block, value, terms } of visits) {
    steps.push({
      kind: "visit",
      round,
      done: steps.length,
      block,
      terms,
      before: values.get(block) ?? bottom,
      after: value,
    });
    values.set(block, value);
  }
  /** @type {Term} */
  const entry = { kind: "successor", target: 0, value: values.get(0) ?? bottom };
  return [...steps, { kind: "summary", round, done: visits.length, block: 0, terms: [entry], before, after }];
}

/**
 * @param {Round} round
 * @param {number} [block]
 * @returns {string} "`b2` at line 9"
 */
function nameOfBlock(round, block = 0) {
  return `\`b${block}\`${atLine(round.blocks[block])}`;
}

/**
 * @param {Step} step
 * @returns {{outcome: Outcome, term: Term} | undefined} The rise that matters most, and the first term behind it.
 */
function causeOf({ terms, before, after }) {
  const rises = risen(before, after);
  const outcome = rises.find((each) => after[each] === "top") ?? rises.at(0);
  if (!outcome) return undefined;
  const term = terms.find(({ kind, value }) =>
    after[outcome] === "top"
      ? value[outcome] === "top" || (kind === "instruction" && value.nor === "top")
      : value[outcome] !== "bot" && (kind !== "instruction" || outcome !== "nor"),
  );
  return term && { outcome, term };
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
  const { kind, round, previous, block, before, after } = step;
  const name = `\`${functionById.get(round.id)?.name}\``;
  if (kind === "start") {
    if (!previous)
      return `The check reads ${name} backwards, from its ways out, and every block starts at bot because no path is known yet`;
    return previous.isComplete === round.isComplete
      ? `The check reads ${name} again, because the summary of a function that it calls has risen`
      : `The check reads ${name} once more, because it now knows which calls return, and so which loops are endless`;
  }
  if (kind === "summary") {
    const rule = `The value at its entry${round.assumed ? ", cut down to its assumption," : ""} is the summary of ${name}`;
    if (isLast)
      return `${rule}, and as nothing else can rise this is the least fixed point: it ${judge(after).words}`;
    return `${rule}, which ${risen(before, after).length > 0 ? "has risen, so its callers in the recursion are read again" : "stays as it was"}`;
  }
  const cause = causeOf(step);
  const place = nameOfBlock(round, block);
  if (!cause)
    return `Nothing rises at ${place}, because its equation gives what it had, so no block is queued again`;
  const { outcome, term } = cause;
  const news =
    after[outcome] === "top"
      ? `a path that ${meanings[outcome]} may now allocate`
      : `there is now a path that ${meanings[outcome]}, with no allocation`;
  const isPassedOn =
    term.target !== undefined || (term.callee !== undefined && term.value[outcome] === "top");
  const loops =
    term.callee !== undefined && outcome === "div" && after.div === "safe" ? ", which may not end" : "";
  return `From ${place} ${news}, because it can ${phraseOf(term, round)}${isPassedOn ? ", which has such a path" : loops}`;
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
      term === causeOf(step)?.term,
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
      kind === "visit" ? (causeOf(step)?.term.span ?? round.blocks[block]) : analysed?.span,
    );
    graph.show(
      "",
      versionAt(analysed?.versions ?? [], checkStage),
      selection,
      selection.key ? undefined : block,
    );
    const values = new Map(round.visits.slice(0, step.done).map((each) => [each.block, each.value]));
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
