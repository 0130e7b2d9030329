// What the views of one function share: the choice of function, and its heading.
import { counted, element, fill, prose } from "page/dom.js";
import { functionById, isGiven, program } from "page/program.js";
import { lineButton } from "page/selection.js";
import { lineOfSpan, nameOfFile } from "page/source_text.js";
import { drawSummary, judge } from "page/verdicts.js";

/** @import {Link} from "page/link.js" */
/** @import {CompiledFunction} from "page/program.js" */
/** @import {Selection} from "page/selection.js" */
/** @import {Item} from "page/sidebar.js" */

// Inference replaces a function with a copy of the same name, whose versions begin with the original's.
const keyOf = (/** @type {CompiledFunction} */ { definition, name }) => `${definition} ${name}`;
const checked = new Set(program.functions.filter(({ summary }) => summary).map(keyOf));
const listed = program.functions.filter((each) => each.summary || !checked.has(keyOf(each)));
const given = listed
  .filter(isGiven)
  .sort(({ span: a }, { span: b }) => (a && b ? a[0] - b[0] || a[1] - b[1] : 0));
const ordered = [...given, ...listed.filter((each) => !isGiven(each))];

/** @type {Item[]} */
export const functionItems = ordered.map((each) => ({
  id: each.id,
  group: each.span && isGiven(each) ? nameOfFile(each.span[0]) : "Library and glue",
  name: isGiven(each) ? each.name.replace(/^\w+\./, "") : each.name,
  kind: each.summary ? judge(each.summary).kind : "",
  link: { function: each.id },
}));

/**
 * @param {Link} link
 * @returns {CompiledFunction | undefined} None if the program never became functions.
 */
export function chosenFunction(link) {
  return functionById.get(Number(link.function)) ?? given.find(({ summary }) => summary) ?? ordered[0];
}

/**
 * @param {CompiledFunction} compiled
 * @returns {HTMLElement} Its name and verdict, and why it may allocate.
 */
export function functionHeading({ name, summary, hasPromise, reasons = [], moreSites = 0 }) {
  const verdict = summary && judge(summary);
  const notes = reasons.map(({ span, message }) =>
    element("li", lineButton(span && lineOfSpan(span)), prose(message.split("\n")[0])),
  );
  return element(
    "div.heading",
    element(
      "div.title",
      element("h1", name),
      hasPromise && element("code.attribute", "[@zero_alloc]"),
      verdict && element(`span.judgement.${verdict.kind}`, verdict.words),
      summary && drawSummary(summary),
    ),
    notes.length > 0 &&
      element("ul.reasons", notes, moreSites > 0 && element("li", `and ${counted(moreSites, "more site")}`)),
  );
}

/**
 * Says where the selected instruction came from, through each inlined call.
 * @param {HTMLElement} bar
 * @param {Selection} selection
 */
export function showOrigin(bar, { frames }) {
  const steps = frames.flatMap(({ span, callee }, index) => [
    index === 0 ? "From " : ", inlined at ",
    lineButton(lineOfSpan(span)),
    ...prose(callee ? ` in ${callee}` : ""),
  ]);
  fill(
    bar,
    steps.length > 0
      ? steps
      : "Click a line or an instruction to mark its counterparts. ← and → go through the passes.",
  );
}
