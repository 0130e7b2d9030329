// The data that page_data.cpp writes, and look-ups in it.

/** @typedef {[file: number, begin: number, end: number]} Span In bytes. */
/** @typedef {{path: string, isGiven: boolean, bytes: string}} SourceFile A character for each byte. */
/** @typedef {{file: string, line: number}} Place As the compiler's JSON reports give it. */
/** @typedef {{span: Span | null, message: string}} Note */
/** @typedef {Note & {severity: string, code: string, notes: Note[], hints: string[]}} Problem */
/** @typedef {"nor" | "exn" | "div" | "ctl"} Outcome */
/** @typedef {Record<Outcome, "bot" | "safe" | "top">} Summary */
/** @typedef {{name: string, summary: string, form: string, text: string, isStep: boolean}} Stage */
/** @typedef {{span: Span, call?: number, callee?: string}} Origin `call` is the origin it was inlined at. */
/** @typedef {[from: number, to: number, kind: "forward" | "back" | "exception", label: string]} Edge */

/**
 * @typedef {object} Version A function from this stage on, until its next version.
 * @property {number} stage
 * @property {number[]} lines Three numbers each: its text, block and origin, or -1. Empty once it is removed.
 * @property {Edge[]} edges
 */

/**
 * @typedef {object} CompiledFunction
 * @property {number} id
 * @property {string} name
 * @property {Span | null} span
 * @property {number} definition Shared by the copies of one function. -1 if the compiler made it up.
 * @property {boolean} hasPromise
 * @property {Version[]} versions
 * @property {Summary} [summary]
 * @property {Note[]} [reasons] Why it may allocate.
 * @property {number} [moreSites] That the reasons leave out.
 */

/**
 * @typedef {object} Round One analysis of one function by the zero-alloc check.
 * @property {string} function
 * @property {number} id
 * @property {number} component
 * @property {boolean} endless_loops
 * @property {Summary} before
 * @property {(Place & {block: number, instruction: string, effect: Summary})[]} effects
 * @property {{block: number, value: Summary}[]} visits
 * @property {Summary} after
 */

/**
 * @typedef {object} MergePoint
 * @property {string} function
 * @property {Span | null} span
 * @property {boolean} isLoop
 * @property {string[]} trace The lines of `miser borrows --trace`.
 */

/**
 * @typedef {object} InferenceStep One visit of one block by one frame.
 * @property {number} frame
 * @property {string} instance
 * @property {number} depth
 * @property {boolean} isConstant
 * @property {string} widening The flag of the limit that widened the frame's arguments, if one did.
 * @property {Span} span
 * @property {string[]} facts
 * @property {string} result
 */

/** @typedef {{calls: number, allocating_calls: number, allocations: number, bytes: number}} Counts */
/** @typedef {Place & {function: string, outcome: string}} Finding */

/**
 * @typedef {object} Audit The report of `miser audit --sites --json`.
 * @property {number} status
 * @property {(Place & Summary & {name: string, measured?: Record<string, Counts>})[]} functions
 * @property {(Finding & {summary: string, calls: number, cause: string, assume?: Place})[]} contradictions
 * @property {Finding[]} hints
 * @property {(Place & {allocations: number, bytes: number})[]} [sites] Absent if the program was killed.
 */

/**
 * @typedef {object} Program
 * @property {SourceFile[]} files
 * @property {Problem[]} problems
 * @property {Stage[]} stages
 * @property {string[]} texts
 * @property {Origin[]} origins
 * @property {CompiledFunction[]} functions
 * @property {Round[]} zeroAlloc
 * @property {MergePoint[]} borrows
 * @property {InferenceStep[]} inference
 * @property {Audit | null} audit
 */

/** @type {Program} */
export const program = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const functionById = new Map(program.functions.map((each) => [each.id, each]));

export const hasErrors = program.problems.some((problem) => problem.severity === "error");

/**
 * @param {CompiledFunction} compiled
 * @returns {boolean} Whether it is written in a file that the command named.
 */
export function isGiven(compiled) {
  return compiled.span !== null && program.files[compiled.span[0]].isGiven;
}

/**
 * @param {number} origin
 * @returns {Origin[]} The code's own place, then each call that it was inlined through.
 */
export function framesOf(origin) {
  const frames = [];
  for (let next = origin; next >= 0; next = program.origins[next].call ?? -1)
    frames.push(program.origins[next]);
  return frames;
}
