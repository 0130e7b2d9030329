// A source file's lines and colours. The text is bytes, as spans are, and is decoded only to be shown.
import { program } from "page/program.js";

/** @import {Place, Span} from "page/program.js" */
/** @typedef {{file: number, line: number}} SourceLine The line counts from 1. */

const keywords = new Set(
  `and as assert begin do done downto else end exception external false for fun function functor if in include
   lazy let match method module mut mutable of open or rec sig struct then to true try type val virtual when
   while with`.split(/\s+/),
);
const colourNames = ["", "keyword", "comment", "literal", "name", "attribute"];
const token =
  /\(\*|"(?:[^"\\]|\\[^])*"|\{(\w*)\|[^]*?\|\1\}|'(?:[^\\']|\\.\w*)'|\[@+[\w .]*\]?|\d[\w.]*|\w[\w']*/g;

/**
 * @param {string} bytes
 * @param {number} start Just inside a comment.
 * @returns {number} Just past its end.
 */
function commentEnd(bytes, start) {
  const bracket = /\(\*|\*\)|'"'|"(?:[^"\\]|\\[^])*"/g;
  bracket.lastIndex = start;
  for (let depth = 1; depth > 0;) {
    const found = bracket.exec(bytes)?.[0];
    if (found === undefined) return bytes.length;
    depth += Number(found === "(*") - Number(found === "*)");
  }
  return bracket.lastIndex;
}

/**
 * @param {string} text
 * @returns {string}
 */
function colourOfToken(text) {
  if (text === "(*") return "comment";
  if (text.startsWith("[@")) return "attribute";
  if (/^[A-Z]/.test(text)) return "name";
  if (/^[a-z_]/.test(text)) return keywords.has(text) ? "keyword" : "";
  return "literal";
}

export class SourceText {
  /** @type {Uint8Array | undefined} */
  #colours;

  /** @param {string} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.lineStarts = [0, ...Array.from(bytes.matchAll(/\n(?!$)/g), (match) => match.index + 1)];
  }

  /**
   * @param {number} offset
   * @returns {number}
   */
  lineAt(offset) {
    let [low, high] = [0, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * @param {number} line
   * @returns {[begin: number, end: number]} Without its line ending.
   */
  rangeOf(line) {
    const begin = this.lineStarts[line - 1];
    return [begin, begin + this.bytes.slice(begin, this.lineStarts[line]).replace(/\r?\n$/, "").length];
  }

  /**
   * @param {number} offset
   * @returns {string} A class of the style sheet, or nothing.
   */
  colourAt(offset) {
    if (!this.#colours) {
      this.#colours = new Uint8Array(this.bytes.length);
      for (let match; (match = token.exec(this.bytes));) {
        if (match[0] === "(*") token.lastIndex = commentEnd(this.bytes, token.lastIndex);
        this.#colours.fill(colourNames.indexOf(colourOfToken(match[0])), match.index, token.lastIndex);
      }
    }
    return colourNames[this.#colours[offset]];
  }

  /**
   * @param {number} begin
   * @param {number} end
   * @returns {string} With U+FFFD for what is not UTF-8, and for what would hide or reorder text.
   */
  decode(begin, end) {
    const bytes = Uint8Array.from(this.bytes.slice(begin, end), (byte) => byte.charCodeAt(0));
    return new TextDecoder().decode(bytes).replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
  }
}

export const sourceTexts = program.files.map((file) => new SourceText(file.bytes));

/**
 * @param {Span} span
 * @returns {SourceLine} Where it begins.
 */
export function lineOfSpan([file, begin]) {
  return { file, line: sourceTexts[file].lineAt(begin) };
}

/**
 * @param {Span | null | undefined} span
 * @returns {string} " at line 12", " at list.ml:12" in the library, or nothing.
 */
export function atLine(span) {
  if (!span) return "";
  const place = lineOfSpan(span);
  return program.files[place.file].isGiven ? ` at line ${place.line}` : ` at ${nameOfLine(place)}`;
}

/**
 * @param {Span} span
 * @returns {string} The start of its text, fit to stand between backquotes.
 */
export function excerpt([file, begin, end]) {
  const text = sourceTexts[file].decode(begin, Math.min(end, begin + 100));
  const [line] = text.split("\uFFFD"); // Which is what a line ending becomes.
  return line.length > 24 || line.length < text.length ? `${line.slice(0, 23)}…` : line;
}

/**
 * @param {Place} place
 * @returns {SourceLine | undefined}
 */
export function lineOfPlace({ file, line }) {
  const index = program.files.findIndex(({ path }) => path === file);
  return index < 0 ? undefined : { file: index, line };
}

/**
 * @param {number} file
 * @returns {string} Without its folders.
 */
export function nameOfFile(file) {
  return program.files[file].path.replace(/.*\//, "");
}

/**
 * @param {SourceLine} place
 * @returns {string} "tour.ml:12"
 */
export function nameOfLine({ file, line }) {
  return `${nameOfFile(file)}:${line}`;
}
