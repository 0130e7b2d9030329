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

/** @typedef {Note & {span: Span, pass: string, isDone: boolean, function: string}} Remark */

/**
 * @typedef {object} Version A function from this stage on, until its next version.
 * @property {number} stage
 * @property {string} lines Packed: listing.js reads them. Empty once the function is removed.
 * @property {number} graph Its edges, in `graphs`.
 * @property {Allocation} [allocation] Of machine code that has its registers.
 */

/** @typedef {[location: string, value: number, first: number, last: number]} Piece Of a live range, in lines. */
/** @typedef {{pieces: Piece[], spills: number[], reloads: number[]}} Allocation */

/**
 * @typedef {object} CompiledFunction
 * @property {number} id
 * @property {string} name
 * @property {Span | null} span
 * @property {number} definition Shared by the copies of one function. -1 if the compiler made it up.
 * @property {[file: number, line: number][]} ownLines Those of the given files that it is made from.
 * @property {boolean} hasPromise
 * @property {Version[]} versions
 * @property {{target: string, lines: string}[]} [assembly] For each target, packed as a version is.
 * @property {Summary} [summary]
 * @property {Note[]} [reasons] Why it may allocate.
 * @property {number} [moreSites] That the reasons leave out.
 */

// ---- The zero-alloc check: see passes/zero_alloc/flow.h and rounds.h ----

/**
 * @typedef {object} Term
 * @property {"loop" | "instruction" | "handler" | "successor" | "exit"} kind
 * @property {Summary} value
 * @property {number} [target] A block.
 * @property {string} [text] What an instruction does.
 * @property {Span | null} [span]
 * @property {number} [callee]
 */

/**
 * @typedef {object} Visit The solver has computed the value at the start of a block.
 * @property {number} block
 * @property {Summary} before
 * @property {Summary} after
 * @property {Term[]} terms
 * @property {boolean} [hasChanged] Perhaps only in which exceptions are raised.
 * @property {{outcome: Outcome, term: number, isInherited: boolean}} [rise] The one that matters most.
 */

/**
 * @typedef {object} Round One analysis of one function.
 * @property {number} id
 * @property {number} component
 * @property {"first" | "callee" | "loops"} reason Why it is analysed now.
 * @property {number} callee The one that has risen, if that is the reason.
 * @property {number[]} [queued] The callers that must be analysed again after it.
 * @property {Summary} before
 * @property {Summary} after
 * @property {Summary} [assumed]
 * @property {(Span | null)[]} blocks Where each starts.
 * @property {Visit[]} visits
 */

// ---- The borrow checker: see passes/borrow/trace.h ----

/** @typedef {{name: string, span: Span | null}} Side */

/**
 * @typedef {object} Holder
 * @property {"variable" | "caller" | "captured" | "anonymous" | "abstraction" | "pool"} kind
 * @property {string} name
 * @property {string} value
 * @property {string[]} variables
 * @property {boolean} isChanged
 */

/**
 * @typedef {object} BorrowStep
 * @property {string} label
 * @property {string} [text] The renaming, or the captures.
 * @property {{left: Side, right: Side}} [sides]
 * @property {"left" | "right" | ""} side The one that it works on.
 * @property {Holder[]} environment
 * @property {{removed: number, kept: number, loan: number, isFusion: boolean, taken: Span | null}} [merge]
 */

/** @typedef {{function: string, span: Span, kind: "loop" | "join" | "captures", steps: BorrowStep[]}} MergePoint */

// ---- Inference: see passes/infer/report/reported.h ----

/** @typedef {{instance: string, span: Span | null, isConstant: boolean}} Frame */
/** @typedef {{frame: number, span: Span | null, below: number}} WaitingCall */
/** @typedef {{variable: string, declaredAt: number, type: string, before: string, after: string}} Change */

/**
 * @typedef {object} InferenceStep
 * @property {"start" | "rise" | "widen" | "finish"} kind
 * @property {number} frame
 * @property {number} caller In `calls`, or -1.
 * @property {Span} span
 * @property {Change[]} changes
 * @property {string} [limit]
 * @property {string} [detail]
 * @property {boolean} [isInCycle]
 */

// ---- The audit ----

/** @typedef {{calls: number, allocating_calls: number, allocations: number, bytes: number}} Counts */
/** @typedef {Summary & {measured?: Record<string, Counts>}} Measured */
/** @typedef {Place & {function: string, outcome: string}} Finding */

/**
 * @typedef {object} Audit The report of `miser audit --sites --json`.
 * @property {number} status
 * @property {(Place & Measured & {name: string, instances?: (Measured & {arguments: string[]})[]})[]} functions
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
 * @property {Edge[][]} graphs
 * @property {Remark[]} remarks
 * @property {Round[]} zeroAlloc
 * @property {MergePoint[]} borrows
 * @property {{frames: Frame[], calls: WaitingCall[], steps: InferenceStep[]}} inference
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
