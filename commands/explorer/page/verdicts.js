// How the zero-alloc check's values are drawn.
import { element } from "page/dom.js";

/** @import {Outcome, Summary} from "page/program.js" */

/** @type {Record<Outcome, string>} */
export const meanings = {
  nor: "returns",
  exn: "raises",
  div: "never ends",
  ctl: "leaves without failing",
};
export const outcomes = /** @type {Outcome[]} */ (Object.keys(meanings));

/** @type {Summary} */
export const bottom = { nor: "bot", exn: "bot", div: "bot", ctl: "bot" };

const verdictMeanings = {
  bot: "there is no such path",
  safe: "no such path allocates",
  top: "it may allocate",
};

/** @returns {[sample: HTMLElement, meaning: string][]} */
export function verdictLegend() {
  return Object.entries({ bot: "no such path", safe: "none allocates", top: "one may" }).map(
    ([verdict, meaning]) => [element(`span.verdict.${verdict}`, verdict), meaning],
  );
}

/**
 * @param {Summary} before
 * @param {Summary} after
 * @returns {Outcome[]}
 */
export function risen(before, after) {
  return outcomes.filter((outcome) => before[outcome] !== after[outcome]);
}

/**
 * @param {Summary} summary
 * @param {Summary} [before] What differs from this is marked.
 * @returns {HTMLElement}
 */
export function drawSummary(summary, before = summary) {
  const cells = outcomes.map((outcome) => {
    const verdict = summary[outcome];
    const cell = element(
      `span.verdict.${verdict}.${verdict === before[outcome] ? "" : "risen"}`,
      element("small", outcome),
      verdict,
    );
    cell.title = `If it ${meanings[outcome]}: ${verdictMeanings[verdict]}`;
    return cell;
  });
  return element("span.summary", cells);
}

/**
 * @param {Summary} summary
 * @returns {{kind: string, words: string}}
 */
export function judge({ nor, exn, div, ctl }) {
  if (nor === "top" || ctl === "top") return { kind: "top", words: "may allocate" };
  if (exn === "top" || div === "top") return { kind: "failing", words: "allocates only on error paths" };
  return { kind: "safe", words: "never allocates" };
}
