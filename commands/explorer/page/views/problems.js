// The errors and warnings, beside the source.
import { element, legend, pane, prose } from "page/dom.js";
import { program } from "page/program.js";
import { lineButton, Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { lineOfSpan } from "page/source_text.js";

/** @import {Child} from "page/dom.js" */
/** @import {Note, Problem} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * @param {Note} note
 * @returns {Child[]}
 */
function drawNote({ span, message }) {
  return [lineButton(span && lineOfSpan(span)), ...prose(message)];
}

/**
 * @param {Problem} problem
 * @returns {HTMLElement}
 */
function drawProblem(problem) {
  const { severity, code, notes, hints } = problem;
  return element(
    `div.finding.${severity}`,
    element("strong", `${severity}[${code}]`),
    element("p", drawNote(problem)),
    element(
      "ul",
      notes.map((note) => element("li", drawNote(note))),
      hints.map((hint) => element("li", prose(`hint: ${hint}`))),
    ),
  );
}

/** @returns {Screen} */
function open() {
  const { problems } = program;
  const source = new SourcePane(null);
  const first = problems.find(({ severity }) => severity === "error") ?? problems[0];
  const report = element(
    "div.report",
    problems.length > 0
      ? problems.map(drawProblem)
      : element("p.finding.fine", "No errors, and no warnings."),
  );
  return {
    element: element(
      "div.screen",
      element("div.panes", pane("", element("strong", "Problems"), report), source.element),
      legend(
        [element("span.marked", "marked"), "the first problem, or the line that you click"],
        [element("code", "miser explain CODE"), "says more of `error[CODE]`"],
      ),
    ),
    update: (link) => source.show(new Selection(link), first?.span),
    keys: source.keys,
    source,
  };
}

/** @type {View} */
export const problemsView = {
  name: "problems",
  title: program.problems.length > 0 ? `Problems (${program.problems.length})` : "Problems",
  items: [],
  itemOf: () => 0,
  open,
};
