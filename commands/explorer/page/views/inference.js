// Replays type inference: the stack of frames, and how each frame's elements have risen.
import { element, fill, pane, prose } from "page/dom.js";
import { indexIn } from "page/link.js";
import { program } from "page/program.js";
import { Replay } from "page/replay.js";
import { Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { lineOfSpan } from "page/source_text.js";
import { emptyScreen } from "page/view.js";

/** @import {Child} from "page/dom.js" */
/** @import {Link} from "page/link.js" */
/** @import {InferenceStep} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

/** @typedef {{element: string, step: number}} Rise */

const steps = program.inference;
const stepsOfFrame = Map.groupBy(steps.keys(), (index) => steps[index].frame);
const mostCallers = 6;
const legend =
  "`never` is no value yet, `0` a constant, `<int>` a `dyn` that holds an int, and `_` any value of its type.";
const resultName = "its result";

/**
 * A step is recorded when its block is done, so a frame that waits for a call has its step after the callee's.
 * @param {number} index
 * @returns {InferenceStep[]} A step of each frame on the stack, innermost first.
 */
function stackAt(index) {
  const stack = [steps[index]];
  for (let later = index + 1; later < steps.length && stack.length <= mostCallers; later++) {
    if (stack[stack.length - 1].instance === "<toplevel>") break;
    if (steps[later].depth < stack[stack.length - 1].depth) stack.push(steps[later]);
  }
  return stack;
}

/**
 * @param {number} frame
 * @param {number} now
 * @returns {Map<string, Rise[]>} The elements that each variable, and the result, has had so far.
 */
function historyOf(frame, now) {
  /** @type {Map<string, Rise[]>} */
  const variables = new Map();
  for (const step of stepsOfFrame.get(frame)?.filter((index) => index <= now) ?? []) {
    for (const fact of [...steps[step].facts, `${resultName} : ${steps[step].result}`]) {
      const [name, ...rest] = fact.split(" : ");
      const rises = variables.get(name) ?? [];
      if (rises.at(-1)?.element !== rest.join(" : "))
        variables.set(name, [...rises, { element: rest.join(" : "), step }]);
    }
  }
  return variables;
}

/**
 * @param {InferenceStep} step
 * @param {number} now
 * @returns {HTMLElement}
 */
function drawFrame(step, now) {
  const history = [...historyOf(step.frame, now)].sort(
    ([a], [b]) => Number(a === resultName) - Number(b === resultName),
  );
  const drawRise = (/** @type {Rise} */ rise, /** @type {number} */ index) => [
    index > 0 && " → ",
    element(`span.element.${rise.step === now ? "risen" : ""}`, rise.element),
  ];
  const rows = history.map(([name, rises]) =>
    element(
      "tr",
      element(`th.${name === resultName ? "result" : ""}`, name),
      element("td", rises.flatMap(drawRise)),
    ),
  );
  const isRunning = step === steps[now];
  return element(
    `div.frame.${isRunning ? "current" : ""}`,
    element(
      "header",
      element("strong", step.instance),
      step.isConstant && element("span.tag", "on constants"),
      !isRunning && element("span.tag", "waiting"),
    ),
    step.widening &&
      element("p.widening", prose(`Its arguments were widened, to keep within \`${step.widening}\`.`)),
    rows.length > 0 && element("table", rows),
  );
}

/**
 * @param {number} now
 * @returns {string}
 */
function captionOf(now) {
  const { frame, instance, span } = steps[now];
  const changes = [...historyOf(frame, now)].flatMap(([name, rises]) => {
    const [last, previous] = rises.toReversed();
    if (last.step !== now || (name === resultName && !previous && stepsOfFrame.get(frame)?.at(-1) !== now))
      return [];
    const subject = name === resultName ? name : `\`${name}\``;
    return previous
      ? `${subject} rises from \`${previous.element}\` to \`${last.element}\``
      : `${subject} is \`${last.element}\``;
  });
  return `\`${instance}\` runs a block at line ${lineOfSpan(span).line}: ${changes.slice(0, 4).join(", ") || "nothing rises"}${changes.length > 4 ? ", and more" : ""}.`;
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function describe(index) {
  const { depth, instance, facts, span } = steps[index];
  return [
    element("span.step-label", `line ${lineOfSpan(span).line}`),
    " ".repeat(Math.min(depth, 20)),
    element("span.name", instance),
    " ",
    facts.join("; "),
  ];
}

/** @returns {Screen} */
function open() {
  if (steps.length === 0)
    return emptyScreen(
      "Nothing was inferred",
      "This replays type inference, which follows the top-level code of a program that has no errors.",
    );
  const replay = new Replay(steps.length, describe);
  const source = new SourcePane(null);
  const frames = element("div.frames");

  /** @param {Link} link */
  function update(link) {
    const now = replay.show(link);
    fill(replay.caption, prose(captionOf(now)));
    fill(
      frames,
      stackAt(now).map((step) => drawFrame(step, now)),
    );
    source.show(new Selection(link), steps[now].span);
  }

  const stack = pane(
    "",
    [element("strong", "Frames"), element("span.detail", "innermost first")],
    frames,
    element("footer", prose(legend)),
  );
  const panes = element("div.panes", stack, element("div.column.wide", source.element, replay.list));
  return {
    element: element("div.screen", replay.bar, panes),
    update,
    keys: { ...replay.keys, ...source.keys },
  };
}

/** @type {View} */
export const inferenceView = {
  name: "types",
  title: "Inference",
  items: Array.from(stepsOfFrame, ([id, [step]]) => {
    const { instance, isConstant, widening } = steps[step];
    return {
      id,
      group: "Frames",
      name: instance,
      kind: widening ? "failing" : isConstant ? "" : "loop",
      link: { step },
    };
  }),
  itemOf: (link) => steps[indexIn(link.step, steps.length)]?.frame ?? -1,
  isOneScreen: true,
  open,
};
