// Replays type inference: the stack of frames, and how the running frame's elements have risen.
import { counted, element, fill, legend, pane, unquoted } from "page/dom.js";
import { indexIn } from "page/link.js";
import { program } from "page/program.js";
import { Replay } from "page/replay.js";
import { lineButton, Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { atLine, lineOfSpan } from "page/source_text.js";
import { emptyScreen } from "page/view.js";

/** @import {Link} from "page/link.js" */
/** @import {Change, InferenceStep, WaitingCall} from "page/program.js" */
/** @import {Screen, View} from "page/view.js" */

const { frames, calls, steps } = program.inference;
const stepsOfFrame = Map.groupBy(steps.keys(), (index) => steps[index].frame);
const mostCallers = 100;

/**
 * @param {number} frame
 * @returns {string} For a sentence.
 */
function nameOf(frame) {
  const { instance } = frames[frame];
  return instance === "<toplevel>" ? "top-level code" : `\`${instance}\``;
}

/**
 * @param {string} pattern
 * @param {string} type
 * @returns {string} For a sentence.
 */
function valueOf(pattern, type) {
  return pattern !== "_"
    ? `\`${pattern}\``
    : type && type !== "_"
      ? `any \`${type}\``
      : "any value of its type";
}

/**
 * @param {InferenceStep} step
 * @returns {string} Without its full stop.
 */
function explain({ kind, frame, caller, span, changes, limit, detail, isInCycle }) {
  const [name, call, { line }] = [nameOf(frame), calls[caller], lineOfSpan(span)];
  if (kind === "widen") return `At line ${line} ${detail}, because of the limit \`${limit}\``;
  if (kind === "finish") {
    const result = detail ? `gives ${valueOf(detail, "")}` : "is not known to return";
    return `${name} has no block left to visit, and ${result}${isInCycle ? " for now, as it used the result of an unfinished caller" : ""}`;
  }
  if (kind === "start") {
    const called = call
      ? `is called from ${nameOf(call.frame)}${atLine(call.span)}`
      : "may be called from anywhere";
    const known = changes.find(({ after }) => after !== "_" && !after.startsWith("dyn (_"));
    return frames[frame].isConstant
      ? `${name} ${called} with constants, so it is inferred again with their values${known ? `: \`${known.variable}\` is \`${known.after}\`` : ""}`
      : `${name} ${called}, and has no instance for these types yet, so a frame starts for it`;
  }
  const [{ variable, type, before, after }] = changes;
  const [from, to] = [valueOf(before, type), valueOf(after, type)];
  if (variable && !before && after === "_")
    return `Line ${line} gives \`${variable}\` a value of which only the type is known, so it is ${to}`;
  if (!variable)
    return before
      ? `Line ${line} can return more than ${from}, so the result of ${name} rises to ${to}`
      : `Line ${line} is the first way out of ${name} to be found, so its result is ${to} so far`;
  return before
    ? `Line ${line} can give \`${variable}\` more than ${from}, so it rises to ${to}`
    : `Line ${line} is the first to give \`${variable}\` a value, so it is ${to} so far`;
}

/**
 * @param {InferenceStep} step
 * @returns {[label: string, text: string]}
 */
function describe({ kind, frame, changes, limit }) {
  if (kind === "rise") return [kind, `${changes[0].variable || "result"} = ${changes[0].after}`];
  return [kind, limit ?? frames[frame].instance];
}

/**
 * @param {number} frame
 * @returns {HTMLElement[]}
 */
function titleOf(frame) {
  const { instance, isConstant } = frames[frame];
  return [element("strong", instance), ...(isConstant ? [element("span.tag", "on constants")] : [])];
}

/**
 * @param {number} now
 * @returns {HTMLElement} The running frame, with every element that its variables and its result have had so far.
 */
function drawRunning(now) {
  const { frame, kind, limit, detail } = steps[now];
  const changes = (stepsOfFrame.get(frame) ?? [])
    .filter((index) => index <= now)
    .flatMap((index) => steps[index].changes);
  const isNew = (/** @type {Change} */ change) => steps[now].changes.includes(change);
  const chains = [
    ...Map.groupBy(changes, ({ variable, declaredAt }) => `${variable} ${declaredAt}`).values(),
  ];
  chains.sort(([a], [b]) => Number(!a.variable) - Number(!b.variable));
  const rows = chains.map((chain) => {
    const [{ variable, type }] = chain;
    const isGiven = kind === "finish" && !variable;
    return element(
      "div.chain",
      variable ? element("strong", variable) : element("span.tag", "result"),
      element("span.detail", ` : ${type} = `),
      chain.flatMap((change, index) => [
        index > 0 && " → ",
        element(
          `span.element.${isNew(change) || (isGiven && index === chain.length - 1) ? "changed" : ""}`,
          change.after,
        ),
      ]),
    );
  });
  return element(
    "div.frame.current",
    element("header", titleOf(frame)),
    kind === "widen" && element("p.widening.changed", unquoted(`${limit}: ${detail}`)),
    rows,
  );
}

/**
 * @param {InferenceStep} step
 * @returns {HTMLElement[]} Innermost first.
 */
function drawCallers({ caller }) {
  /** @type {WaitingCall[]} */
  const stack = [];
  for (let call = calls[caller]; call; call = calls[call.below]) stack.push(call);
  const drawn = stack
    .slice(0, mostCallers)
    .map(({ frame, span }) =>
      element(
        "div.frame.waiting",
        element(
          "header",
          titleOf(frame),
          span && element("span.tag", "waits at ", lineButton(lineOfSpan(span))),
        ),
      ),
    );
  const rest = stack.length - drawn.length;
  return rest > 0 ? [...drawn, element("p.detail", `and ${counted(rest, "more caller")}`)] : drawn;
}

/** @returns {Screen} */
function open() {
  if (steps.length === 0)
    return emptyScreen(
      "Nothing was inferred",
      "This replays type inference, which follows the top-level code of a program that has no errors.",
    );
  const replay = new Replay(
    element("div.title", element("h1", "Type inference")),
    steps.length,
    (index) => describe(steps[index]),
    (index) => `${explain(steps[index])}.`,
  );
  const source = new SourcePane(null);
  const stack = element("div.frames");

  /** @param {Link} link */
  function update(link) {
    const now = replay.show(link);
    fill(stack, drawRunning(now), drawCallers(steps[now]));
    stack.scrollTop = 0;
    stack.querySelector(".changed")?.scrollIntoView({ block: "nearest" });
    source.show(new Selection(link), steps[now].span);
  }

  const heading = [element("strong", "Frames"), element("span.detail", "the running one, then its callers")];
  const panes = element(
    "div.panes",
    pane("wide", heading, stack),
    element("div.column", source.element, replay.list),
  );
  const key = legend(
    [element("strong", "frame"), "one function, at one list of argument types"],
    [element("code", "_"), "any value of its type"],
    [element("code", "dyn (_ : int)"), "a `dyn` that holds an `int`"],
    ["→", "rose to"],
    [element("span.marked", "marked"), "just changed"],
  );
  return {
    element: element("div.screen", replay.bar, panes, key),
    update,
    keys: { ...replay.keys, ...source.keys },
    source,
  };
}

/** @type {View} */
export const inferenceView = {
  name: "types",
  title: "Inference",
  items: Array.from(stepsOfFrame, ([id, own]) => {
    const { instance, span, isConstant } = frames[id];
    const widens = own.some((index) => steps[index].kind === "widen");
    return {
      id,
      group: "Frames",
      name: isConstant ? `${instance} on constants` : instance,
      span,
      kind: widens ? "failing" : isConstant ? "" : "loop",
      meaning: widens ? "meets a limit" : isConstant ? "on constants" : "on types",
      link: { step: own[0] },
    };
  }),
  itemOf: (link) => steps[indexIn(link.step, steps.length)]?.frame ?? -1,
  isOneScreen: true,
  open,
};
