// The strip of passes that changed a function. Those that did not are merged into the one before.
import { button, element, fill } from "page/dom.js";
import { program } from "page/program.js";

/**
 * @param {number[]} stops The stages at which there is something new to see.
 * @param {number} stop
 * @returns {string[]} The passes after it that changed nothing.
 */
function idlePasses(stops, stop) {
  const idle = program.stages.slice(stop + 1, stops[stops.indexOf(stop) + 1]);
  // A step between two stops is one on another function.
  const entries = idle.filter(({ form, isStep }) => !isStep && form === program.stages[stop].form);
  return entries.map(({ name }) => name);
}

/**
 * @param {number[]} stops
 * @param {number} stage
 * @returns {number} The stop that stands for a stage.
 */
export function stopFor(stops, stage) {
  return stops.findLast((stop) => stop <= stage) ?? stops[0];
}

export class Timeline {
  #strip = element("nav.timeline");
  #summary = element("p.pass");
  #current = 0;

  element = element("div.passes", this.#strip, this.#summary);

  /**
   * @param {number[]} stops
   * @param {(stop: number) => void} choose
   */
  constructor(stops, choose) {
    this.stops = stops;
    this.choose = choose;
  }

  keys = { ArrowLeft: () => this.#move(-1), ArrowRight: () => this.#move(1) };

  /**
   * @param {number} current
   * @param {number[]} [open] The stops that other panes show.
   */
  show(current, open = []) {
    this.#current = current;
    const drawStop = (/** @type {number} */ stop) => {
      const { name, summary } = program.stages[stop];
      const idle = idlePasses(this.stops, stop);
      const state = stop === current ? "current" : open.includes(stop) ? "open" : "";
      const made = button(
        `stop.${state}`,
        [name, idle.length > 0 && element("small", `+${idle.length}`)],
        () => this.choose(stop),
      );
      made.title = summary + (idle.length > 0 ? `\nThen no change in: ${idle.join(", ")}` : "");
      return made;
    };
    const forms = Map.groupBy(this.stops, (stop) => program.stages[stop].form);
    fill(
      this.#strip,
      [...forms].flatMap(([form, stops]) => [element("span.form", form), ...stops.map(drawStop)]),
    );
    const { name, summary } = program.stages[current];
    const idle = idlePasses(this.stops, current);
    const named = idle.length > 4 ? [...idle.slice(0, 3), `and ${idle.length - 3} more`] : idle;
    fill(
      this.#summary,
      element("strong", name),
      `: ${summary}.`,
      idle.length > 0 && ` Then no change in ${named.join(", ")}.`,
    );
    this.#strip.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} step */
  #move(step) {
    this.choose(this.stops[this.stops.indexOf(this.#current) + step] ?? this.#current);
  }
}
