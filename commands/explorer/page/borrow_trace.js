// Reads the lines of `miser borrows --trace` back into environments that can be drawn.

/**
 * @typedef {object} Holder A variable, an anonymous value or an abstraction.
 * @property {"variable" | "anonymous" | "abstraction"} kind
 * @property {string} name
 * @property {string} text Its value, or its items.
 */

/**
 * @typedef {object} BorrowStep
 * @property {string} label
 * @property {string} text
 * @property {Holder[]} environment As the step leaves it.
 */

/** A borrow or a loan, with its marker: `|MB l3|`. */
export const itemPattern = /([|¦]?)([MS])([BL]) (l\d+)[|¦]?/g;

/**
 * @param {string} text `cur -> MB l1 s` or `A1{MB l0, ML l1}`
 * @returns {Holder}
 */
function readHolder(text) {
  const abstraction = /^(A\d+)\{(.*)\}$/.exec(text);
  if (abstraction) return { kind: "abstraction", name: abstraction[1], text: abstraction[2] };
  const [name, value = ""] = text.split(" -> ");
  return { kind: name === "_" ? "anonymous" : "variable", name, text: value };
}

/**
 * A merge prints only its result. It acts on the latest environment that has both its abstractions.
 * @param {string} text `A2 into A1 by l1: A1{MB l0, ML l3}`
 * @param {BorrowStep[]} earlier
 * @returns {Holder[]}
 */
function afterMerge(text, earlier) {
  const [, removed, kept, result] = /^(\w+) into (\w+) [^:]*: (.*)/.exec(text) ?? [];
  const hasBoth = (/** @type {BorrowStep} */ { environment }) =>
    [removed, kept].every((name) => environment.some((each) => each.name === name));
  const { environment } = earlier.findLast(hasBoth) ?? earlier[earlier.length - 1];
  return environment
    .filter(({ name }) => name !== removed)
    .map((holder) => (holder.name === kept ? readHolder(result) : holder));
}

/**
 * @param {string[]} trace
 * @returns {BorrowStep[]}
 */
export function readTrace(trace) {
  /** @type {BorrowStep[]} */
  const steps = [];
  for (const line of trace) {
    const [, label, text] = /^(\S+)\s*(.*)/.exec(line) ?? [];
    // These two lines are remarks on an environment that has been printed.
    const isRemark = label === "fixed" || label === "pools";
    const environment =
      label === "merge"
        ? afterMerge(text, steps)
        : isRemark
          ? (steps.findLast((step) => label === "pools" || step.label === "head")?.environment ?? [])
          : text.split("; ").filter(Boolean).map(readHolder);
    steps.push({ label, text, environment });
  }
  return steps;
}
