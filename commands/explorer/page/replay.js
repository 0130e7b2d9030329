// The controls and the list of steps that the three replays share.
import { button, element, fill, pane } from "page/dom.js";
import { adjust, indexIn } from "page/link.js";
import { Rows } from "page/rows.js";
import { noSelection } from "page/selection.js";

/** @import {Child} from "page/dom.js" */
/** @import {Link} from "page/link.js" */

const millisecondsPerStep = 1200;

export class Replay {
  #step = 0;
  #timer = 0;
  #rows = new Rows();
  #counter = element("span.counter");
  #slider = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Step" });
  #play = button("play", "Play", () => this.#togglePlaying());

  /** Says what the present step does. */
  caption = element("p.caption");
  list = pane("steps", element("strong", "Steps"), this.#rows.element);
  bar = element(
    "div.replay",
    element(
      "span.controls",
      button("", "⇤", () => this.keys.Home(), "First step"),
      button("", "←", () => this.keys.ArrowLeft(), "Previous step"),
      this.#play,
      button("", "→", () => this.keys.ArrowRight(), "Next step"),
      button("", "⇥", () => this.keys.End(), "Last step"),
    ),
    this.#slider,
    this.#counter,
    this.caption,
  );

  keys = {
    Home: () => this.#go(0),
    ArrowLeft: () => this.#go(this.#step - 1),
    ArrowRight: () => this.#go(this.#step + 1),
    End: () => this.#go(this.count - 1),
    p: () => this.#togglePlaying(),
  };

  /**
   * @param {number} count
   * @param {(step: number) => Child[]} describe A step's row in the list.
   */
  constructor(count, describe) {
    this.count = count;
    this.describe = describe;
    this.caption.ariaLive = "polite";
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
    const stateOf = (/** @type {number} */ index) =>
      index === step ? "current" : index > step ? "future" : "";
    this.#rows.show(
      this.count,
      (index) => element(`div.row.${stateOf(index)}`, this.describe(index)),
      (index) => this.#go(index),
    );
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
