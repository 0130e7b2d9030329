// The controls and the list of steps that the three replays share.
import { button, element, fill, pane, prose } from "page/dom.js";
import { adjust, indexIn } from "page/link.js";
import { Rows } from "page/rows.js";
import { noSelection } from "page/selection.js";

/** @import {Link} from "page/link.js" */

const millisecondsPerStep = 2500;

export class Replay {
  #step = 0;
  #timer = 0;
  #rows = new Rows({ takesFocus: true });
  #counter = element("span.counter");
  #slider = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Step" });
  #play = button("play", "Play", () => this.#togglePlaying());

  #caption = element("p.caption");
  #title = element("div.subject");

  list = pane("steps", element("strong", "Steps"), this.#rows.element);
  bar = element(
    "div.replay",
    this.#title,
    element(
      "span.controls",
      button("", "⇤", () => this.keys.Home(), "First step"),
      button("", "←", () => this.keys.ArrowLeft(), "Previous step"),
      this.#play,
      button("", "→", () => this.keys.ArrowRight(), "Next step"),
      button("", "⇥", () => this.keys.End(), "Last step"),
      this.#slider,
      this.#counter,
    ),
    this.#caption,
  );

  keys = {
    Home: () => this.#go(0),
    ArrowLeft: () => this.#go(this.#step - 1),
    ArrowRight: () => this.#go(this.#step + 1),
    End: () => this.#go(this.count - 1),
    p: () => this.#togglePlaying(),
  };

  /**
   * @param {HTMLElement} title
   * @param {number} count
   * @param {(step: number) => [label: string, text: string]} describe A step's row in the list.
   * @param {(step: number) => string} explain One sentence, which says what happens at a step and why.
   */
  constructor(title, count, describe, explain) {
    this.count = count;
    this.describe = describe;
    this.explain = explain;
    fill(this.#title, title);
    this.#caption.ariaLive = "polite";
    this.#slider.max = `${count - 1}`;
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
  }

  /**
   * @param {Link} link
   * @returns {number} The step that it names.
   */
  show(link) {
    const step = (this.#step = indexIn(link.step, this.count));
    this.#slider.value = `${step}`;
    fill(this.#counter, `${step + 1} / ${this.count}`);
    fill(this.#caption, prose(this.explain(step)));
    const drawRow = (/** @type {number} */ index) => {
      const [label, text] = this.describe(index);
      const state = index === step ? "current" : index > step ? "future" : "";
      return element(`div.row.${state}`, element("span.step-label", label), element("span.text", text));
    };
    this.#rows.show(this.count, drawRow, (index) => this.#go(index));
    this.#rows.reveal(step);
    return step;
  }

  /** @param {number} step */
  #go(step) {
    adjust({ ...noSelection, step: indexIn(step, this.count) });
  }

  #togglePlaying() {
    clearInterval(this.#timer);
    this.#timer = this.#timer ? 0 : window.setInterval(() => this.#tick(), millisecondsPerStep);
    fill(this.#play, this.#timer ? "Pause" : "Play");
  }

  #tick() {
    if (this.bar.isConnected && this.#step < this.count - 1) this.keys.ArrowRight();
    else this.#togglePlaying();
  }
}
