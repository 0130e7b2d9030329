// A list of rows of one height. Only those in sight exist, so its length costs nothing.
import { element, fill } from "page/dom.js";

const rowHeight = 1.5; // In rem, as in the style sheet.
const spareRows = 20;

/** @returns {number} */
function rowPixels() {
  return rowHeight * parseFloat(getComputedStyle(document.documentElement).fontSize);
}

export class Rows {
  #content = element("div.rows-content");
  #count = 0;
  /** @type {(index: number) => HTMLElement} */
  #draw = () => element("div");
  /** @type {(index: number) => void} */
  #onClick = () => {};
  #drawnFrom = 0;

  element = element("div.rows", this.#content);

  constructor() {
    this.element.addEventListener("scroll", () => {
      if (Math.abs(this.#firstInSight() - this.#drawnFrom) > spareRows / 2) this.#redraw();
    });
    new ResizeObserver(() => this.#redraw()).observe(this.element);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} draw
   * @param {(index: number) => void} onClick
   */
  show(count, draw, onClick) {
    [this.#count, this.#draw, this.#onClick] = [count, draw, onClick];
    this.#content.style.height = `${count * rowHeight}rem`;
    this.#redraw();
  }

  /**
   * Scrolls to a row, unless it is in sight.
   * @param {number} index
   */
  reveal(index) {
    const top = index * rowPixels();
    const { scrollTop, clientHeight } = this.element;
    if (index < 0 || (top >= scrollTop && top + 2 * rowPixels() <= scrollTop + clientHeight)) return;
    this.scrollTo(index - Math.floor(clientHeight / rowPixels() / 3));
  }

  /**
   * @param {(index: number) => boolean} test
   * @returns {boolean} Whether a row in sight passes it.
   */
  hasInSight(test) {
    const end = Math.min(this.#count, (this.element.scrollTop + this.element.clientHeight) / rowPixels());
    for (let index = this.#firstInSight(); index < end; index++) if (test(index)) return true;
    return false;
  }

  /** @param {number} index The row to put at the top. */
  scrollTo(index) {
    this.element.scrollTop = index * rowPixels();
    this.#redraw();
  }

  /** @returns {number} */
  #firstInSight() {
    return Math.floor(this.element.scrollTop / rowPixels());
  }

  #redraw() {
    this.#drawnFrom = this.#firstInSight();
    const first = Math.max(0, this.#drawnFrom - spareRows);
    const end = Math.min(this.#count, this.#drawnFrom + this.element.clientHeight / rowPixels() + spareRows);
    const rows = [];
    for (let index = first; index < end; index++) {
      const row = this.#draw(index);
      row.addEventListener("click", () => {
        if (getSelection()?.isCollapsed) this.#onClick(index); // If not, text is being selected to copy.
      });
      rows.push(row);
    }
    this.#content.style.paddingTop = `${first * rowHeight}rem`;
    fill(this.#content, rows);
  }
}
