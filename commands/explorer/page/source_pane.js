// Shows one source file at a time, and follows the selection into others.
import { element, fill, pane } from "page/dom.js";
import { program } from "page/program.js";
import { drawRemarks, remarkBadge } from "page/remarks.js";
import { Rows } from "page/rows.js";
import { selectLine } from "page/selection.js";
import { lineOfSpan, nameOfFile, sourceTexts } from "page/source_text.js";

/** @import {Child} from "page/dom.js" */
/** @import {Span} from "page/program.js" */
/** @import {Selection} from "page/selection.js" */
/** @import {SourceLine} from "page/source_text.js" */

const longestLine = 2000;

export class SourcePane {
  #rows = new Rows();
  #path = element("span.detail");
  /** @type {SourceLine | undefined} */
  #line;
  /** @type {Span[]} */
  #spans = [];
  #file = -1;

  element = pane("source", [element("strong", "Source"), this.#path], this.#rows.element);

  /**
   * @param {Span | null} home Where it opens.
   * @param {object} [options]
   * @param {(place: SourceLine) => Child} [options.margin] What to put before a line.
   * @param {string} [options.remarksFor] Show the optimiser's remarks, and first those on this function.
   */
  constructor(home, options = {}) {
    this.home = home ? lineOfSpan(home) : { file: 0, line: 1 };
    this.options = options;
  }

  /** @returns {SourceLine | undefined} The one that is marked. */
  get line() {
    return this.#line;
  }

  /**
   * @param {Selection} selection
   * @param {Span | null} [otherwise] What to mark if nothing is selected.
   */
  show(selection, otherwise) {
    this.#spans = selection.frames.map((frame) => frame.span);
    if (otherwise && !selection.line && this.#spans.length === 0) this.#spans = [otherwise];
    // Code that was inlined from the library is shown at its call.
    const span =
      this.#spans.find(([file]) => file === this.home.file || program.files[file].isGiven) ?? this.#spans[0];
    this.#line = selection.line ?? (span && lineOfSpan(span));

    const { file, line } = this.#line ?? this.home;
    const isNewFile = file !== this.#file;
    this.#file = file;
    fill(this.#path, nameOfFile(file));
    this.#path.title = program.files[file].path;
    this.#rows.show(
      sourceTexts[file].lineStarts.length,
      (index) => this.#row(index + 1),
      (index) => selectLine({ file, line: index + 1 }),
    );
    if (isNewFile) this.#rows.scrollTo((file === this.home.file ? this.home.line : line) - 2);
    if (this.#line) this.#rows.reveal(line - 1);
  }

  /** The keys that move the selected line. */
  keys = { ArrowUp: () => this.#move(-1), ArrowDown: () => this.#move(1) };

  /** @param {number} step */
  #move(step) {
    selectLine(this.#line ? { file: this.#file, line: this.#line.line + step } : this.home);
  }

  /**
   * @param {number} line
   * @returns {HTMLElement}
   */
  #row(line) {
    const text = sourceTexts[this.#file];
    const [begin, fullEnd] = text.rangeOf(line);
    const end = Math.min(fullEnd, begin + longestLine);
    const classesAt = (/** @type {number} */ offset) => {
      const depth = this.#spans.findIndex(
        ([file, from, to]) => file === this.#file && from <= offset && offset < to,
      );
      return `${text.colourAt(offset)}.${depth < 0 ? "" : depth === 0 ? "marked" : "marked-call"}`;
    };
    const pieces = [];
    for (let from = begin, to = begin; from < end; from = to) {
      const classes = classesAt(from);
      while (to < end && classesAt(to) === classes) to++;
      pieces.push(element(`span.${classes}`, text.decode(from, to)));
    }
    const mark = line !== this.#line?.line ? "" : this.#spans.length > 0 ? "related" : "selected";
    const place = { file: this.#file, line };
    const { margin, remarksFor } = this.options;
    const hasRemarks = remarksFor !== undefined;
    return element(
      `div.row.${mark}`,
      margin?.(place),
      hasRemarks && remarkBadge(place),
      element("span.gutter", `${line}`),
      element("span.text", pieces, end < fullEnd && "…"),
      hasRemarks && mark && drawRemarks(place, remarksFor),
    );
  }
}
