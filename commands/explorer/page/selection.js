// What has been clicked, a source line or an instruction, and what its counterparts are.
import { button } from "page/dom.js";
import { adjust, indexIn } from "page/link.js";
import { framesOf, program } from "page/program.js";
import { lineOfSpan, nameOfLine, sourceTexts } from "page/source_text.js";

/** @import {Link} from "page/link.js" */
/** @import {Origin} from "page/program.js" */
/** @import {SourceLine} from "page/source_text.js" */

/** The changes to a link that select nothing. */
export const noSelection = { line: undefined, origin: undefined };

/** @param {SourceLine} place */
export function selectLine({ file, line }) {
  adjust({ ...noSelection, line: `${file}:${line}` });
}

/** @param {number} origin */
export function selectOrigin(origin) {
  adjust({ ...noSelection, origin: origin < 0 ? undefined : origin });
}

/**
 * @param {SourceLine | null | undefined} place
 * @returns {HTMLElement | undefined} "tour.ml:12", to click.
 */
export function lineButton(place) {
  return place ? button("place", nameOfLine(place), () => selectLine(place)) : undefined;
}

/**
 * @param {Origin} first
 * @param {Origin} second
 * @returns {boolean}
 */
function isSameText(first, second) {
  return first.span.every((number, index) => number === second.span[index]);
}

export class Selection {
  /** @type {SourceLine | undefined} */
  line;

  /** @param {Link} link */
  constructor(link) {
    /** Empty if nothing is selected. */
    this.key = link.line ?? link.origin ?? "";
    /** The selected instruction's, innermost first. */
    this.frames = program.origins[Number(link.origin)] ? framesOf(Number(link.origin)) : [];
    const [file, line] = (link.line ?? "none").split(":").map(Number);
    if (sourceTexts[file])
      this.line = { file, line: indexIn(line - 1, sourceTexts[file].lineStarts.length) + 1 };
  }

  /**
   * A call and the code that was inlined for it are `related`.
   * @param {number} origin An instruction's.
   * @returns {"selected" | "related" | ""}
   */
  markOf(origin) {
    const frames = framesOf(origin);
    if (frames.length === 0) return "";
    if (this.line) {
      const { file, line } = this.line;
      return frames.some(({ span }) => span[0] === file && lineOfSpan(span).line === line) ? "selected" : "";
    }
    if (this.frames.length === 0) return "";
    if (isSameText(frames[0], this.frames[0])) return "selected";
    const isInside = frames.some((frame) => isSameText(frame, this.frames[0]));
    return isInside || this.frames.some((frame) => isSameText(frame, frames[0])) ? "related" : "";
  }
}
