// A list of rows, which may wrap. They are drawn a chunk at a time, as they come near, so its length costs nothing.
import { element, fill } from "page/dom.js";

const chunkRows = 40;
const rowHeight = 1.4; // In rem, as in the style sheet. It is a guess for the rows that are not drawn yet.

export class Rows {
  #count = -1;
  /** @type {HTMLElement[]} */
  #chunks = [];
  /** @type {(index: number) => HTMLElement} */
  #draw = () => element("div");
  /** @type {(index: number) => void} */
  #onClick = () => {};

  element = element("div.rows");

  /** @param {{takesFocus?: boolean}} [options] Whether Tab stops at each row, and Enter clicks it. */
  constructor(options = {}) {
    this.options = options;
    this.element.addEventListener("scroll", () => this.#drawNear());
    new ResizeObserver(() => requestAnimationFrame(() => this.#drawNear())).observe(this.element);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} draw
   * @param {(index: number) => void} onClick
   */
  show(count, draw, onClick) {
    if (count !== this.#count) {
      this.#chunks = Array.from({ length: Math.ceil(count / chunkRows) }, (_, index) => {
        const chunk = element("div");
        chunk.style.height = `${Math.min(chunkRows, count - index * chunkRows) * rowHeight}rem`;
        return chunk;
      });
      fill(this.element, this.#chunks);
    }
    [this.#count, this.#draw, this.#onClick] = [count, draw, onClick];
    for (const chunk of this.#chunks.filter((each) => each.hasChildNodes())) {
      chunk.style.height = `${chunk.offsetHeight}px`;
      fill(chunk);
    }
    this.#drawNear();
  }

  /**
   * @param {number} index
   * @returns {boolean}
   */
  isInSight(index) {
    const row = this.#rowAt(index);
    const { scrollTop, clientHeight } = this.element;
    return (
      !!row && row.offsetTop >= scrollTop && row.offsetTop + row.offsetHeight <= scrollTop + clientHeight
    );
  }

  /**
   * Scrolls to a row, unless it is in sight.
   * @param {number} index
   */
  reveal(index) {
    if (!this.isInSight(index)) this.scrollTo(index, 1 / 3);
  }

  /**
   * @param {number} index
   * @param {number} [share] How much of the pane's spare height to leave above the row.
   */
  scrollTo(index, share = 0) {
    const number = Math.floor(index / chunkRows);
    if (this.element.clientHeight === 0 || !this.#chunks[number]) return;
    for (const near of [number - 1, number, number + 1]) this.#drawChunk(near);
    const { offsetTop = 0, offsetHeight = 0 } = this.#rowAt(index) ?? {};
    this.element.scrollTop = offsetTop - share * Math.max(0, this.element.clientHeight - offsetHeight);
    this.#drawNear();
  }

  /**
   * @param {number} index
   * @returns {HTMLElement | undefined} None if it is not drawn.
   */
  #rowAt(index) {
    const chunk = this.#chunks[Math.floor(index / chunkRows)];
    return /** @type {HTMLElement | undefined} */ (chunk?.children[index % chunkRows]);
  }

  #drawNear() {
    const { clientHeight } = this.element;
    for (const [number, chunk] of this.#chunks.entries()) {
      const top = chunk.offsetTop - this.element.scrollTop;
      if (clientHeight === 0 || top > 2 * clientHeight) return;
      if (top + chunk.offsetHeight > -clientHeight) this.#drawChunk(number);
    }
  }

  /** @param {number} number */
  #drawChunk(number) {
    const chunk = this.#chunks[number];
    if (!chunk || chunk.hasChildNodes()) return;
    const { offsetTop, offsetHeight } = chunk;
    const { scrollTop } = this.element;
    for (let index = number * chunkRows; index < Math.min(this.#count, (number + 1) * chunkRows); index++) {
      const row = this.#draw(index);
      row.addEventListener("click", () => {
        if (getSelection()?.isCollapsed) this.#onClick(index); // If not, text is being selected to copy.
      });
      if (this.options.takesFocus) {
        Object.assign(row, { tabIndex: 0, role: "button" });
        row.addEventListener("keydown", ({ key }) => key === "Enter" && this.#onClick(index));
      }
      chunk.append(row);
    }
    chunk.style.height = "";
    // What is in sight must not move when a guess above it turns out wrong.
    if (offsetTop + offsetHeight <= scrollTop)
      this.element.scrollTop = scrollTop + chunk.offsetHeight - offsetHeight;
  }
}
