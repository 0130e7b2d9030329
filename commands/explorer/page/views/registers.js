// A function's machine code after register allocation, beside the live range of each value: a lane for each
// register or spill slot, and a bar down it for as long as a value is there.
import { counted, element, pane } from "page/dom.js";
import { chosenFunction, codeLegend, functionItems, functionTitle, showOrigin } from "page/functions.js";
import { drawCode, linesOf } from "page/listing.js";
import { Rows } from "page/rows.js";
import { Selection, selectOrigin } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Link} from "page/link.js" */
/** @import {Allocation, Piece} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

const hues = ["blue", "green", "purple", "teal", "amber", "red"];

/**
 * @param {Piece[]} lane
 * @param {number} line
 * @returns {HTMLElement} An instruction may put its result where an operand was. The result is drawn.
 */
function drawCell(lane, line) {
  const piece = lane.findLast(([, , first, last]) => first <= line && line <= last);
  if (!piece) return element("span.cell");
  const [location, value, first] = piece;
  const cell = element(`span.cell.live.${line === first ? "first" : ""}`, line === first && `v${value}`);
  cell.style.setProperty("--tone", `var(--${hues[value % hues.length]})`);
  cell.title = `v${value} in ${location}`;
  return cell;
}

/**
 * @param {Allocation} allocation
 * @returns {[location: string, lane: Piece[]][]} Registers come before slots.
 */
function lanesOf({ pieces }) {
  const isSlot = (/** @type {string} */ location) =>
    Number(/^(spill|overflow|outgoing|constant)/.test(location));
  const inOrder = pieces.toSorted((a, b) => a[2] - b[2]);
  return [...Map.groupBy(inOrder, ([location]) => location)].sort(([a], [b]) => isSlot(a) - isSlot(b));
}

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const compiled = chosenFunction(firstLink);
  if (!compiled) return stoppedScreen();
  const version = compiled.versions.findLast((each) => each.allocation);
  if (!version?.allocation)
    return emptyScreen("No registers", `\`${compiled.name}\` did not reach register allocation.`);
  const { spills, reloads } = version.allocation;
  const lines = linesOf(version);
  const lanes = lanesOf(version.allocation);
  const source = new SourcePane(compiled.span, { remarksFor: compiled.name });
  const status = element("div.status");
  const rows = new Rows();
  const names = lanes.map(([location]) => element("span.cell", location.replace(/^(.)[a-z]{4,}/, "$1")));
  const table = element("div.ranges", element("div.lanes", names), rows.element);
  table.style.setProperty("--lanes", `${lanes.length}`);

  /** @param {Link} link */
  function update(link) {
    const selection = new Selection(link);
    showOrigin(status, selection);
    source.show(selection);
    const marks = lines.map(({ origin }) => selection.markOf(origin));
    const drawRow = (/** @type {number} */ index) => {
      const code = drawCode(lines[index]);
      const traffic = spills.includes(index) ? "spill" : reloads.includes(index) && "reload";
      if (traffic) code.append(" ", element("span.traffic", traffic));
      return element(
        `div.row.${marks[index]}`,
        lanes.map(([, lane]) => drawCell(lane, index)),
        code,
      );
    };
    rows.show(lines.length, drawRow, (index) => selectOrigin(lines[index].origin));
    if (!marks.some((mark, index) => mark === "selected" && rows.isInSight(index)))
      rows.reveal(marks.indexOf("selected"));
  }

  const counts = element(
    "span.detail",
    `${counted(spills.length, "spill")}, ${counted(reloads.length, "reload")}`,
  );
  const key = codeLegend(
    [element("span.cell.live.first", "v1"), "is live, in that lane's register"],
    [element("code", "s0 o0"), "spill slot, stack argument"],
    [element("span.traffic", "spill"), "stores a value"],
    [element("span.traffic", "reload"), "fetches it back"],
  );
  const panes = element(
    "div.panes",
    source.element,
    pane("live-ranges", [element("strong", "Live ranges"), counts], element("div.sideways", table)),
  );
  return {
    element: element("div.screen", functionTitle(compiled), panes, status, key),
    update,
    keys: source.keys,
  };
}

/** @type {View} */
export const registersView = {
  name: "registers",
  title: "Registers",
  items: functionItems,
  itemOf: (link) => chosenFunction(link)?.id ?? -1,
  open,
};
