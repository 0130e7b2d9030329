// A function's code at a stage: its versions, their lines, and how a line is drawn.
import { element, unquoted } from "page/dom.js";
import { framesOf, program } from "page/program.js";

/** @import {CompiledFunction, Version} from "page/program.js" */
/** @typedef {{text: string, block: number, origin: number}} Line */

// Those of append_number() in page_data.cpp. One of the first 32 ends a number.
const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345abcdefghijklmnopqrstuvwxyz6789+/";

/**
 * A copy that a pass made begins with the past of the function that it copies.
 * @param {CompiledFunction} compiled
 * @returns {Version[]}
 */
export function versionsOf(compiled) {
  const { definition, versions } = compiled;
  const original =
    definition < 0 ? undefined : program.functions.find((each) => each.definition === definition);
  const past = original?.versions.filter(({ stage, lines }) => stage < versions[0].stage && lines.length > 0);
  return [...(past ?? []), ...versions];
}

/**
 * @param {Version[]} versions
 * @param {number} stage
 * @returns {Version} The one in force after that stage, or else the first.
 */
export function versionAt(versions, stage) {
  return versions.findLast((version) => version.stage <= stage) ?? versions[0];
}

/**
 * @param {{lines: string}} version
 * @returns {Line[]}
 */
export function linesOf({ lines }) {
  const numbers = [];
  let [number, weight] = [0, 1];
  for (const character of lines) {
    const digit = digits.indexOf(character);
    number += (digit % 32) * weight;
    weight *= 32;
    if (digit >= 32) continue;
    numbers.push(number - 1);
    [number, weight] = [0, 1];
  }
  const found = [];
  for (let at = 0; at < numbers.length; at += 3)
    found.push({ text: program.texts[numbers[at]], block: numbers[at + 1], origin: numbers[at + 2] });
  return found;
}

/** @type {[colour: string, pattern: RegExp][]} */
const tokens = [
  ["comment", /; .*|^\t\..*/],
  ["literal", /"(?:[^"\\]|\\.)*"|(?<![\w.])[$#-]*\d[\w.]*/],
  ["label", /\bb\d+\b|\.L\d+/],
  ["allocation", /(?<== )(?:alloc|allocate|make|make_array|closure)\b|miser_refill_\d+/],
  ["name", /@[\w.']+|%\w+|(?<=[\s[])(?:[xwdq]\d+|[xw]zr|sp)\b|\b[A-Z][\w.']*/],
  ["keyword", /^function\b|(?<=^\s+|= |tail )(?!v\d)[a-z][\w.]*/],
];
const anyToken = new RegExp(tokens.map(([, pattern]) => `(${pattern.source})`).join("|"), "g");

/**
 * @param {Line} line
 * @returns {HTMLElement} Its text in colour, and where it was inlined from.
 */
export function drawCode({ text, origin }) {
  const code = element("span.code");
  let done = 0;
  for (const match of text.matchAll(anyToken)) {
    const [colour] = tokens[match.slice(1).findIndex((group) => group !== undefined)];
    code.append(text.slice(done, match.index), element(`span.${colour}`, match[0]));
    done = match.index + match[0].length;
  }
  code.append(text.slice(done));
  const callee = framesOf(origin)[0]?.callee;
  if (callee) code.append(" ", element("span.inlined", `from ${unquoted(callee)}`));
  return code;
}
