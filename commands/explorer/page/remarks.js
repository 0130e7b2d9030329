// What the optimiser did, or declined to do, at each source line.
import { element, listed, prose } from "page/dom.js";
import { program } from "page/program.js";
import { lineOfSpan } from "page/source_text.js";

/** @import {Remark} from "page/program.js" */
/** @import {SourceLine} from "page/source_text.js" */

const keyOf = (/** @type {SourceLine} */ { file, line }) => `${file}:${line}`;
const remarksByLine = Map.groupBy(program.remarks, ({ span }) => keyOf(lineOfSpan(span)));

/** @returns {[sample: HTMLElement[], meaning: string]} */
export function remarkLegend() {
  return [
    [element("span.badge.declined", "?"), element("span.badge.done", "✓")],
    "click for what the optimiser declined, or did",
  ];
}

/**
 * @param {SourceLine} place
 * @returns {HTMLElement} Blank if the line has no remark.
 */
export function remarkBadge(place) {
  const remarks = remarksByLine.get(keyOf(place));
  if (!remarks) return element("span.badge");
  return remarks.every(({ isDone }) => isDone)
    ? element("span.badge.done", "✓")
    : element("span.badge.declined", "?");
}

/**
 * A line is optimised once in each function that it was copied into, and equal remarks are shown once.
 * @param {SourceLine} place
 * @param {string} open The function whose remarks come first. Those that say why not come before the rest.
 * @returns {HTMLElement | undefined}
 */
export function drawRemarks(place, open) {
  const remarks = remarksByLine.get(keyOf(place));
  if (!remarks) return undefined;
  const isElsewhere = (/** @type {Remark[]} */ same) => same.every((each) => each.function !== open);
  const rank = (/** @type {Remark[]} */ same) => 2 * Number(isElsewhere(same)) + Number(same[0].isDone);
  const groups = [...Map.groupBy(remarks, ({ pass, message }) => `${pass} ${message}`).values()];
  const items = groups
    .sort((a, b) => rank(a) - rank(b))
    .map((same) => {
      const [{ pass, isDone, message }] = same;
      const functions = [...new Set(same.map((each) => each.function))].filter(Boolean);
      return element(
        `li.${isDone ? "done" : "declined"}`,
        element("strong", `${pass} `),
        prose(message),
        isElsewhere(same) &&
          functions.length > 0 &&
          element("span.detail", prose(` (in ${listed(functions)})`)),
      );
    });
  return element("ul.remarks", items);
}
