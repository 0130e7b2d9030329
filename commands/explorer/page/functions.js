// What the views of one function share: the choice of function, and its heading.
import { counted, element, fill, legend, prose } from "page/dom.js";
import { functionById, isGiven, program } from "page/program.js";
import { remarkLegend } from "page/remarks.js";
import { lineButton } from "page/selection.js";
import { lineOfSpan, nameOfFile } from "page/source_text.js";
import { drawSummary, judge } from "page/verdicts.js";

/** @import {Child} from "page/dom.js" */
/** @import {Link} from "page/link.js" */
/** @import {CompiledFunction} from "page/program.js" */
/** @import {Selection} from "page/selection.js" */
/** @import {Item} from "page/sidebar.js" */
/** @import {SourceLine} from "page/source_text.js" */

// Inference replaces a function with a copy of the same name, whose versions begin with the original's.
const keyOf = (/** @type {CompiledFunction} */ { definition, name }) => `${definition} ${name}`;
const checked = new Set(program.functions.filter(({ summary }) => summary).map(keyOf));
const listed = program.functions.filter((each) => each.summary || !checked.has(keyOf(each)));
const given = listed
  .filter(isGiven)
  .sort(({ span: a }, { span: b }) => (a && b ? a[0] - b[0] || a[1] - b[1] : 0));
const isWritten = (/** @type {CompiledFunction} */ each) => isGiven(each) && each.definition >= 0;
const ordered = [
  ...given.filter(isWritten),
  ...listed.filter(({ definition }) => definition < 0),
  ...listed.filter((each) => each.definition >= 0 && !isGiven(each)),
];

/**
 * @param {CompiledFunction} compiled
 * @returns {{group: string, name: string}}
 */
function labelOf(compiled) {
  const { span, name, definition } = compiled;
  if (span && isWritten(compiled)) return { group: nameOfFile(span[0]), name: name.replace(/^\w+\./, "") };
  return { group: definition < 0 ? "Generated" : "Library", name };
}

/** @type {Item[]} */
export const functionItems = ordered.map((each) => ({
  id: each.id,
  ...labelOf(each),
  span: each.span,
  kind: each.summary ? judge(each.summary).kind : "",
  meaning: each.summary ? judge(each.summary).words : "inlined or dropped",
  link: { function: each.id },
}));

/**
 * @param {Link} link
 * @returns {CompiledFunction | undefined} None if the program never became functions.
 */
export function chosenFunction(link) {
  return functionById.get(Number(link.function)) ?? ordered.find(({ summary }) => summary) ?? ordered[0];
}

/**
 * @param {SourceLine} place
 * @param {Link} link
 * @returns {CompiledFunction | undefined} One that is made from the line: the open one, or else the smallest
 *   of those that are still there at the end.
 */
export function functionOfLine({ file, line }, link) {
  const owners = given.filter(({ ownLines }) => ownLines.some((own) => own[0] === file && own[1] === line));
  owners.sort((a, b) => Number(!a.summary) - Number(!b.summary) || a.ownLines.length - b.ownLines.length);
  return owners.find(({ id }) => `${id}` === link.function) ?? owners[0];
}

/**
 * @param {CompiledFunction} compiled
 * @returns {HTMLElement} Its name and its verdict in words.
 */
export function functionTitle({ name, summary, hasPromise }) {
  const verdict = summary && judge(summary);
  return element(
    "div.title",
    element("h1", name),
    hasPromise && element("code.attribute", "[@zero_alloc]"),
    verdict && element(`span.judgement.${verdict.kind}`, verdict.words),
  );
}

/**
 * @param {CompiledFunction} compiled
 * @returns {HTMLElement} Its title and summary, and why it may allocate.
 */
export function functionHeading(compiled) {
  const { summary, reasons = [], moreSites = 0 } = compiled;
  const notes = reasons.map(({ span, message }) =>
    element("li", lineButton(span && lineOfSpan(span)), prose(message.split("\n")[0])),
  );
  const title = functionTitle(compiled);
  if (summary) title.append(drawSummary(summary));
  return element(
    "div.heading",
    title,
    notes.length > 0 &&
      element("ul.reasons", notes, moreSites > 0 && element("li", `and ${counted(moreSites, "more site")}`)),
  );
}

/**
 * The legend of a view that sets code beside its source.
 * @param {...[sample: Child, meaning: string]} entries
 * @returns {HTMLElement}
 */
export function codeLegend(...entries) {
  return legend(...entries, [element("span.marked", "marked"), "goes with what you click"], remarkLegend());
}

/**
 * Says where the selected instruction came from, through each inlined call.
 * @param {HTMLElement} bar
 * @param {Selection} selection
 */
export function showOrigin(bar, { frames }) {
  fill(
    bar,
    frames.flatMap(({ span, callee }, index) => [
      index === 0 ? "From " : ", inlined at ",
      lineButton(lineOfSpan(span)),
      ...prose(callee ? ` in ${callee}` : ""),
    ]),
  );
}
