// Each verdict beside what a run measured, and the allocations of each source line.
import { button, counted, element, legend, pane, prose } from "page/dom.js";
import { hasErrors, program } from "page/program.js";
import { remarkLegend } from "page/remarks.js";
import { lineButton, Selection, selectLine } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { lineOfPlace } from "page/source_text.js";
import { meanings, verdictLegend } from "page/verdicts.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Child} from "page/dom.js" */
/** @import {Audit, Measured, Outcome, Place} from "page/program.js" */
/** @import {SourceLine} from "page/source_text.js" */
/** @import {Screen, View} from "page/view.js" */

/** @type {Outcome[]} */
const ends = ["nor", "exn", "div"];
const mostSites = 50;

/** @type {Record<string, string>} */
const causes = { assume: "An assumption is false.", compiler: "This is a bug in Miser." };

/**
 * @param {string[]} headings
 * @param {(Child | Child[] | number)[][]} rows
 * @returns {HTMLElement}
 */
function table(headings, rows) {
  const cell = (/** @type {Child | Child[] | number} */ value) =>
    typeof value === "number" ? element("td.number", value.toLocaleString("en")) : element("td", value);
  const head = headings.map((text, column) =>
    element(typeof rows[0]?.[column] === "number" ? "th.number" : "th", text),
  );
  return element(
    "table.counts",
    element("tr", head),
    rows.map((row) => element("tr", row.map(cell))),
  );
}

/**
 * @param {string} name
 * @param {Place} place A line directive can name a file that the page does not have.
 * @returns {Child}
 */
function placeButton(name, place) {
  const line = lineOfPlace(place);
  return line ? button("place", name, () => selectLine(line)) : name;
}

/**
 * @param {string} name
 * @param {Measured} summary
 * @returns {(Child | number)[][]} One for each way in which a function was seen to end.
 */
function verdictRows(name, summary) {
  return ends.flatMap((end) => {
    const counts = summary.measured?.[end];
    if (!counts?.calls) return [];
    const verdict = element(`span.verdict.${summary[end]}`, summary[end]);
    return [[name, meanings[end], verdict, counts.calls, counts.allocations, counts.bytes]];
  });
}

/**
 * @param {Audit} audit
 * @returns {HTMLElement} An instance that ran follows its function.
 */
function verdictTable({ functions }) {
  const namesakes = Map.groupBy(functions, ({ name }) => name);
  const rows = functions.flatMap((each) => {
    const instances = (each.instances ?? []).flatMap((one) =>
      verdictRows(`${each.name}(${one.arguments.join(", ")})`, one),
    );
    const isShared = namesakes.get(each.name)?.length !== 1;
    return [...verdictRows(each.name, each), ...instances].map(([name, ...cells]) => [
      placeButton(`${name}${isShared ? `, line ${each.line}` : ""}`, each),
      ...cells,
    ]);
  });
  return table(["function", "when it", "verdict", "calls", "allocs", "bytes"], rows);
}

/**
 * @param {Audit} audit
 * @returns {HTMLElement[]}
 */
function findings({ contradictions, hints, status, functions }) {
  const unseen = functions.filter(({ measured }) => !ends.some((end) => measured?.[end].calls)).length;
  const remark =
    unseen > 0
      ? ` No call was counted for ${counted(unseen, "function")}; \`--measure=all\` counts those that were inlined.`
      : "";
  return [
    element(
      `p.finding.${contradictions.length > 0 ? "error" : "fine"}`,
      element("strong", `${counted(contradictions.length, "contradiction")}. `),
      prose(`The program ended with status ${status}.${remark}`),
    ),
    ...contradictions.map((each) =>
      element(
        "p.finding.error",
        lineButton(lineOfPlace(each)),
        prose(
          `\`${each.function}\` is ${each.summary} for ${each.outcome}, which ${counted(each.calls, "call")} contradicted. ${causes[each.cause]} `,
        ),
        lineButton(each.assume && lineOfPlace(each.assume)),
      ),
    ),
    ...hints.map((each) =>
      element(
        "p.finding.warning",
        lineButton(lineOfPlace(each)),
        prose(`\`${each.function}\` is top for ${each.outcome}, but never allocated in this run.`),
      ),
    ),
  ];
}

/** @returns {Screen} */
function open() {
  const { audit } = program;
  if (!audit)
    return hasErrors
      ? stoppedScreen()
      : emptyScreen(
          "The program was not run",
          "`miser explore --audit` runs it, and sets each verdict beside what was allocated.",
        );
  const { sites } = audit;
  if (!sites)
    return emptyScreen(
      "Nothing was counted",
      `The program ended, with status ${audit.status}, before it could write its counts.`,
    );

  const siteByLine = new Map(sites.map((site) => [`${lineOfPlace(site)?.file}:${site.line}`, site]));
  const margin = (/** @type {SourceLine} */ { file, line }) => {
    const site = siteByLine.get(`${file}:${line}`);
    const bar = element("span.heat", site && site.bytes.toLocaleString("en"));
    bar.style.width = `${sites[0]?.bytes.toLocaleString("en").length + 1}ch`;
    bar.style.setProperty("--share", `${site ? Math.max(3, (100 * site.bytes) / sites[0].bytes) : 0}%`);
    return bar;
  };
  const source = new SourcePane(null, { margin, remarksFor: "" });
  const siteRows = sites
    .slice(0, mostSites)
    .map((site) => [
      site.file
        ? placeButton(`${site.file.replace(/.*\//, "")}:${site.line}`, site)
        : "the library's start-up",
      site.allocations,
      site.bytes,
    ]);
  const report = element(
    "div.report",
    findings(audit),
    verdictTable(audit),
    element("h2", "The lines that allocate most"),
    table(["line", "allocs", "bytes"], siteRows),
  );
  const hottest = sites.map(lineOfPlace).find(Boolean);
  return {
    element: element(
      "div.screen",
      element("div.panes", pane("", element("strong", "Proved and measured"), report), source.element),
      legend(
        ...verdictLegend(),
        [element("strong", "allocs"), "allocations"],
        [element("span.heat", "bytes"), "that a line allocated"],
        remarkLegend(),
      ),
    ),
    update: (link) =>
      source.show(new Selection({ line: hottest && `${hottest.file}:${hottest.line}`, ...link })),
    keys: source.keys,
    source,
  };
}

/** @type {View} */
export const auditView = { name: "audit", title: "Audit", items: [], itemOf: () => 0, open };
