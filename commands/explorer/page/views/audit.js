// Each verdict beside what a run measured, and the allocations of each source line.
import { counted, element, pane, prose } from "page/dom.js";
import { hasErrors, program } from "page/program.js";
import { lineButton, Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { lineOfPlace } from "page/source_text.js";
import { meanings } from "page/verdicts.js";
import { emptyScreen, stoppedScreen } from "page/view.js";

/** @import {Child} from "page/dom.js" */
/** @import {Audit, Outcome} from "page/program.js" */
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
 * @param {Audit} audit
 * @returns {HTMLElement} A row for each way in which a function was seen to end.
 */
function verdictTable({ functions }) {
  const rows = functions.flatMap((each) =>
    ends.flatMap((end) => {
      const counts = each.measured?.[end];
      if (!counts?.calls) return [];
      const verdict = element(`span.verdict.${each[end]}`, each[end]);
      return [
        [
          [element("code", each.name), " ", lineButton(lineOfPlace(each))],
          meanings[end],
          verdict,
          counts.calls,
          counts.allocating_calls,
          counts.allocations,
          counts.bytes,
        ],
      ];
    }),
  );
  return table(["function", "when it", "verdict", "calls", "allocating", "allocations", "bytes"], rows);
}

/**
 * @param {Audit} audit
 * @returns {HTMLElement[]}
 */
function findings({ contradictions, hints, status, functions }) {
  const unseen = functions.filter(({ measured }) => !ends.some((end) => measured?.[end].calls)).length;
  const remark =
    unseen > 0
      ? ` ${counted(unseen, "function")} had no counted call; \`--measure=all\` counts those that were inlined.`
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
  const source = new SourcePane(null, (/** @type {SourceLine} */ { file, line }) => {
    const site = siteByLine.get(`${file}:${line}`);
    const bar = element("span.heat", site && `${site.bytes.toLocaleString("en")} B`);
    bar.style.setProperty("--share", `${site ? Math.max(3, (100 * site.bytes) / sites[0].bytes) : 0}%`);
    return bar;
  });
  const siteRows = sites
    .slice(0, mostSites)
    .map((site) => [lineButton(lineOfPlace(site)), site.allocations, site.bytes]);
  const report = element(
    "div.report",
    findings(audit),
    verdictTable(audit),
    element("h2", "The lines that allocate most"),
    table(["line", "allocations", "bytes"], siteRows),
  );
  const hottest = sites.length > 0 ? lineOfPlace(sites[0]) : undefined;
  return {
    element: element(
      "div.screen",
      element("div.panes", pane("", element("strong", "Proved and measured"), report), source.element),
    ),
    update: (link) =>
      source.show(new Selection({ line: hottest && `${hottest.file}:${hottest.line}`, ...link })),
    keys: source.keys,
  };
}

/** @type {View} */
export const auditView = { name: "audit", title: "Audit", items: [], itemOf: () => 0, open };
