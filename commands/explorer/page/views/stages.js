// The source beside a function's code after any passes, with what each pass changed.
import { markChanges } from "page/changes.js";
import { button, element, fill, pane, rem } from "page/dom.js";
import { chosenFunction, codeLegend, functionHeading, functionItems, showOrigin } from "page/functions.js";
import { adjust, indexIn } from "page/link.js";
import { drawCode, linesOf, versionAt, versionsOf } from "page/listing.js";
import { program } from "page/program.js";
import { Rows } from "page/rows.js";
import { Selection, selectOrigin } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { stopFor, Timeline } from "page/timeline.js";
import { stoppedScreen } from "page/view.js";

/** @import {ChangedLine} from "page/changes.js" */
/** @import {Link} from "page/link.js" */
/** @import {Version} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

const mostPanes = 8;
const signs = { "": "", added: "+", removed: "−", altered: "~" };

/**
 * @param {Version[]} versions
 * @param {number} stop
 * @returns {ChangedLine[]} Changes are marked within a form. From one form to the next, everything changes.
 */
function linesAt(versions, stop) {
  const { form, text } = program.stages[stop];
  if (text)
    return text
      .trimEnd()
      .split("\n")
      .map((line) => ({ text: line, block: -1, origin: -1, change: "" }));
  const version = versionAt(versions, stop);
  const previous = versions[versions.indexOf(version) - 1];
  const lines = linesOf(version);
  const isComparable = previous && program.stages[previous.stage].form === form;
  return markChanges(isComparable ? linesOf(previous) : lines, lines);
}

class StagePane {
  #rows = new Rows();
  #footer = element("footer");
  #selected = "";
  #wasClicked = false;

  /**
   * @param {Version[]} versions
   * @param {number} stop
   * @param {HTMLElement} controls
   */
  constructor(versions, stop, controls) {
    const { name, form, text } = program.stages[stop];
    this.stop = stop;
    this.lines = linesAt(versions, stop);
    this.isRemoved = !text && versionAt(versions, stop).lines.length === 0;
    const heading = [element("strong", name), element("span.detail", form), controls];
    this.element = pane("stage", heading, this.#rows.element, this.#footer);
  }

  /**
   * @param {Selection} selection
   * @param {boolean} isNew
   */
  show(selection, isNew) {
    const marks = this.lines.map(({ origin }) => selection.markOf(origin));
    const drawRow = (/** @type {number} */ index) => {
      const line = this.lines[index];
      return element(
        `div.row.${line.change}.${marks[index]}`,
        element("span.sign", signs[line.change]),
        drawCode(line),
      );
    };
    const isMissing = selection.key !== "" && !marks.some(Boolean);
    fill(
      this.#footer,
      this.isRemoved
        ? "Nothing calls this function any more, so it is dropped."
        : isMissing && "Nothing here goes with that.",
    );
    this.#rows.show(this.lines.length, drawRow, (index) => {
      this.#wasClicked = true;
      selectOrigin(this.lines[index].origin);
    });
    const staysPut = this.#wasClicked || (!isNew && selection.key === this.#selected);
    [this.#selected, this.#wasClicked] = [selection.key, false];
    if (staysPut) return;

    // The first few of the strongest kind of mark that the pane has must be in sight.
    /** @type {((index: number) => boolean)[]} */
    const kinds = [
      (index) => marks[index] === "selected",
      (index) => marks[index] === "related",
      (index) => isNew && ["added", "removed"].includes(this.lines[index].change),
      (index) => isNew && this.lines[index].change === "altered",
    ];
    const marked =
      kinds.map((kind) => [...this.lines.keys()].filter(kind)).find(({ length }) => length > 0) ?? [];
    if (!marked.slice(0, 3).every((index) => this.#rows.isInSight(index)))
      this.#rows.scrollTo(marked[0], 1 / 5);
  }
}

/**
 * @param {Link} link
 * @param {Version[]} versions
 * @returns {number[]} The stage in each pane. At first: Mir if there is room, the last Cmm, and the end.
 */
function openStages(link, versions) {
  const { stages } = program;
  if (link.panes) return link.panes.split(",", mostPanes).map((stage) => indexIn(stage, stages.length));
  const isDropped = versions.at(-1)?.lines.length === 0;
  if (isDropped) return [...new Set([versions[0].stage, versions[versions.length - 2].stage])];
  const first = innerWidth >= 105 * rem() ? stages.findIndex(({ text }) => !text) : -1;
  const usual = [first, stages.findLastIndex(({ form }) => form === "Cmm"), stages.length - 1];
  return [...new Set(usual)].filter((stage) => stage >= 0);
}

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const compiled = chosenFunction(firstLink);
  const versions = compiled ? versionsOf(compiled) : [];
  const stops = [...program.stages.keys()]
    .filter((stage) => program.stages[stage].text)
    .concat(versions.map(({ stage }) => stage));
  /** @type {StagePane[]} */
  let panes = [];
  let stages = openStages(firstLink, versions);
  let focus = 0;

  const arrange = (/** @type {number[]} */ next, nextFocus = focus) =>
    adjust({ panes: next.join(","), focus: nextFocus });
  const addPane = () =>
    stages.length < mostPanes && arrange(stages.toSpliced(focus, 0, stages[focus]), focus + 1);
  const closePane = () => stages.length > 1 && arrange(stages.toSpliced(focus, 1));
  const timeline = new Timeline(stops, (stop) => arrange(stages.with(focus, stop)));
  const source = new SourcePane(compiled?.span ?? null, { remarksFor: compiled?.name });
  const strip = element("div.panes", source.element);
  const status = element("div.status");
  const key = codeLegend(
    [element("span.sign.added", "+"), "new"],
    [element("span.sign.removed", "−"), "removed"],
    [element("span.sign.altered", "~"), "renumbered"],
  );

  /**
   * @param {number} stop
   * @param {number} place
   * @returns {StagePane}
   */
  function makePane(stop, place) {
    const controls = element(
      "span.controls",
      button("", "+", addPane, "Add a pane"),
      button("", "×", closePane, "Close this pane"),
    );
    const made = new StagePane(versions, stop, controls);
    made.element
      .querySelector("header")
      ?.addEventListener("click", () => adjust({ focus: place }), { capture: true });
    if (panes[place]) panes[place].element.replaceWith(made.element);
    else strip.append(made.element);
    return made;
  }

  /** @param {Link} link */
  function update(link) {
    const selection = new Selection(link);
    stages = openStages(link, versions);
    focus = indexIn(link.focus, stages.length);
    const old = panes;
    const shown = stages.map((stage) => stopFor(stops, stage));
    for (const { element: extra } of old.slice(shown.length)) extra.remove();
    panes = shown.map((stop, place) => (old[place]?.stop === stop ? old[place] : makePane(stop, place)));
    timeline.show(shown[focus], shown);
    if (compiled) showOrigin(status, selection);
    else fill(status, "The program has errors, and did not get as far as Mir.");
    source.show(selection);
    panes.forEach((each, place) => {
      each.element.classList.toggle("focused", place === focus);
      each.show(selection, each !== old[place]);
    });
    panes[focus].element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  return {
    element: element(
      "div.screen",
      compiled && functionHeading(compiled),
      timeline.element,
      strip,
      status,
      key,
    ),
    update,
    keys: {
      ...timeline.keys,
      ...source.keys,
      n: addPane,
      x: closePane,
      o: () => adjust({ focus: (focus + 1) % stages.length }),
    },
  };
}

/** @type {View} */
export const stagesView = {
  name: "stages",
  title: "Stages",
  items: functionItems,
  itemOf: (link) => chosenFunction(link)?.id ?? -1,
  open: (link) => (program.stages.length > 0 ? open(link) : stoppedScreen()),
};
