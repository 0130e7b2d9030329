// A function's assembly for each target, side by side. Both come from the same Cmm.
import { counted, element, pane } from "page/dom.js";
import { chosenFunction, codeLegend, functionItems, functionTitle, showOrigin } from "page/functions.js";
import { drawCode, linesOf } from "page/listing.js";
import { Rows } from "page/rows.js";
import { Selection, selectOrigin } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Link} from "page/link.js" */
/** @import {Screen, View} from "page/view.js" */

class TargetPane {
  #rows = new Rows();

  /** @param {{target: string, lines: string}} assembly */
  constructor(assembly) {
    // Unwind tables and other directives would hide how alike the two are. A jump table's entries stay.
    this.lines = linesOf(assembly).filter(({ text }) => !/^\s+\.(?!long|word|quad)/.test(text));
    const count = this.lines.filter(({ text }) => /^\s+[a-z]/.test(text)).length;
    const heading = [
      element("strong", assembly.target),
      element("span.detail", counted(count, "instruction")),
    ];
    this.element = pane("stage", heading, this.#rows.element);
  }

  /** @param {Selection} selection */
  show(selection) {
    const marks = this.lines.map(({ origin }) => selection.markOf(origin));
    this.#rows.show(
      this.lines.length,
      (index) => element(`div.row.${marks[index]}`, element("span.sign"), drawCode(this.lines[index])),
      (index) => selectOrigin(this.lines[index].origin),
    );
    if (!marks.some((mark, index) => mark === "selected" && this.#rows.isInSight(index)))
      this.#rows.reveal(marks.indexOf("selected"));
  }
}

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const compiled = chosenFunction(firstLink);
  if (!compiled) return stoppedScreen();
  if (!compiled.assembly)
    return emptyScreen("No assembly", `\`${compiled.name}\` did not reach the back end.`);
  const targets = compiled.assembly.map((assembly) => new TargetPane(assembly));
  const source = new SourcePane(compiled.span, { remarksFor: compiled.name });
  const status = element("div.status");
  const panes = element(
    "div.panes",
    [source, ...targets].map((each) => each.element),
  );

  /** @param {Link} link */
  function update(link) {
    const selection = new Selection(link);
    showOrigin(status, selection);
    for (const each of [source, ...targets]) each.show(selection);
  }

  return {
    element: element("div.screen", functionTitle(compiled), panes, status, codeLegend()),
    update,
    keys: source.keys,
  };
}

/** @type {View} */
export const targetsView = {
  name: "targets",
  title: "Targets",
  items: functionItems,
  itemOf: (link) => chosenFunction(link)?.id ?? -1,
  open,
};
