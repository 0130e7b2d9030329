// The source beside a function's code after any passes, with what each pass changed.
import { markChanges } from "page/changes.js";
import { button, element, fill, pane } from "page/dom.js";
import { chosenFunction, functionHeading, functionItems, showOrigin } from "page/functions.js";
import { adjust, indexIn } from "page/link.js";
import { drawCode, linesOf, versionAt, versionsOf } from "page/listing.js";
import { program } from "page/program.js";
import { Rows } from "page/rows.js";
import { Selection, selectOrigin } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { idlePasses, stopFor, Timeline } from "page/timeline.js";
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

  /**
   * @param {Version[]} versions
   * @param {number[]} stops
   * @param {number} stop
   * @param {HTMLElement} controls
   */
  constructor(versions, stops, stop, controls) {
    const { name, form, summary, text } = program.stages[stop];
    const idle = idlePasses(stops, stop);
    const isRemoved = !text && versionAt(versions, stop).lines.length === 0;
    this.stop = stop;
    this.lines = linesAt(versions, stop);
    const remark = isRemoved
      ? "Nothing calls this function any more, so it is dropped."
      : idle.length > 0 && `Then no change in: ${idle.join(", ")}`;
    const heading = [element("strong", name), element("span.detail", `${form} · ${summary}`), controls];
    this.element = pane("stage", heading, this.#rows.element, remark && element("footer", remark));
  }

  /**
   * @param {Selection} selection
   * @param {boolean} isNew
   */
  show(selection, isNew) {
    const drawRow = (/** @type {number} */ index) => {
      const line = this.lines[index];
      const sign = element("span.sign", signs[line.change]);
      return element(`div.row.${line.change}.${selection.markOf(line.origin)}`, sign, drawCode(line));
    };
    this.#rows.show(this.lines.length, drawRow, (index) => selectOrigin(this.lines[index].origin));
    if (this.#rows.hasInSight((index) => selection.markOf(this.lines[index].origin) !== "")) return;
    const marked = this.lines.findIndex(({ origin }) => selection.markOf(origin));
    this.#rows.reveal(marked < 0 && isNew ? this.lines.findIndex(({ change }) => change) : marked);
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
  const first = innerWidth >= 1700 ? stages.findIndex(({ text }) => !text) : -1;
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
  const source = new SourcePane(compiled?.span ?? null);
  const strip = element("div.panes", source.element);
  const status = element("div.status");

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
    const made = new StagePane(versions, stops, stop, controls);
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
  }

  return {
    element: element("div.screen", compiled && functionHeading(compiled), timeline.element, strip, status),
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
