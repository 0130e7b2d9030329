// usage: node replays_test.js MISER
// What the three replays show is true: each is read off the page, and judged by itself or against the compiler's trace.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  atEveryStep,
  closeBrowser,
  explore,
  go,
  inPage,
  miser,
  root,
  text,
  texts,
  write,
} from "./harness.js";

/** @typedef {number[]} Summary nor, exn, div and ctl, each 0 for bot, 1 for safe or 2 for top. */

const lecture = join(root, "samples/lecture.ml");
const shapes = join(root, "samples/shapes.ml");
const lecturePage = explore([lecture]);

/**
 * @param {...string} words
 * @returns {any} The `trace` of the command's report.
 */
function traceOf(...words) {
  return JSON.parse(miser(...words, "--trace", "--json").stdout).trace;
}

/** @param {string} caption */
function assertIsOneSentence(caption) {
  assert.match(caption, /^\S.{20,}\.$/);
  assert.doesNotMatch(caption, /undefined|null|`|\w\. [A-Z]/);
}

// ---- Zero-alloc ----

/**
 * As the legend says: a row is put before all that is below it, by the operator of the next.
 * @param {{operator: string, value: Summary}[]} terms
 * @returns {Summary}
 */
function evaluate([{ value }, ...below]) {
  if (below.length === 0) return value;
  const rest = evaluate(below);
  const { operator } = below[0];
  if (operator === "or") return value.map((own, part) => Math.max(own, rest[part]));
  if (operator === "at most") return value.map((own, part) => Math.min(own, rest[part]));
  assert.equal(operator, "then");
  return rest.map((later, part) =>
    Math.max(part === 0 ? 0 : value[part], value[0] && later && Math.max(value[0], later)),
  );
}

function readEquation() {
  const read = (/** @type {Element} */ term) => ({
    operator: term.querySelector(".operator")?.textContent ?? "",
    label: term.querySelector(".text")?.textContent ?? "",
    value: [...term.querySelectorAll(".verdict")].map((cell) =>
      ["bot", "safe", "top"].indexOf(cell.lastChild?.textContent ?? ""),
    ),
  });
  const [result, ...terms] = [...document.querySelectorAll(".term")].map(read);
  const [caption, cause] = [".caption", ".cause .text"].map(
    (each) => document.querySelector(each)?.textContent ?? "",
  );
  return { result, terms, caption, cause, hasRisen: document.querySelector(".result .risen") !== null };
}

const controlFlow = `exception Stop of int
let[@inline never] fail n = if n > 9 then raise (Stop n) else if n < 0 then raise Not_found else n
let one n = try fail n with Not_found -> 0
let two n = try (try fail n with Stop 10 -> 1) with Not_found -> fail (-n) | Stop m -> m
let passes f = try f () with e -> print_string "x"; raise e
let spin r = while true do r := [ 1 + List.length !r ] done
let rec forever l = forever (1 :: l)
let[@inline never] rec even n = if n = 0 then [] else n :: odd (n - 1)
and[@inline never] odd n = if n = 0 then raise_notrace Exit else even (n - 1)
let[@zero_alloc assume] trusted n = [ n ]
let quits n = if n > 0 then (ignore (Sys.opaque_identity [ n ]); exit 1)
let split_after_the_check (a : float array) b n = for i = 0 to n do a.(i) <- 2. *. b.(i) done
`;

await test("every equation is true, and gives what the compiler's trace does", async () => {
  const labels = new Set();
  for (const file of [lecture, write("flow.ml", controlFlow)]) {
    /** @type {{id: number, component: number, visits: {block: number, value: object}[]}[]} */
    const rounds = traceOf("check", file);
    await inPage(file === lecture ? lecturePage : explore([file]), async () => {
      for (const component of new Set(rounds.map((round) => round.component))) {
        const own = rounds.filter((round) => round.component === component);
        await go(`view=zero-alloc&function=${own[0].id}`);
        const steps = await atEveryStep(readEquation);
        for (const { result, terms, caption, cause, hasRisen } of steps) {
          assertIsOneSentence(caption);
          if (result.label.startsWith("From"))
            assert.equal(cause !== "" && caption.includes(`because it can ${cause}`), hasRisen, caption);
          if (result.label !== "Summary so far")
            assert.deepEqual(terms.length > 0 ? evaluate(terms) : [0, 0, 0, 0], result.value, caption);
          for (const { operator, label } of terms) labels.add(operator).add(label.replace(/ b\d.*/, ""));
        }
        assert.deepEqual(
          steps
            .filter(({ result }) => result.label.startsWith("From"))
            .map(({ result }) => result.value.map((each) => ["bot", "safe", "top"][each])),
          own.flatMap(({ visits }) => visits.map(({ value }) => Object.values(value))),
        );
        assert.match(steps[steps.length - 1].caption, /least fixed point/);
      }
    });
  }
  for (const kind of [
    "then",
    "or",
    "at most",
    "raise into",
    "stay in this endless loop",
    "raise_notrace",
    "return",
  ])
    assert.ok(labels.has(kind), kind);
});

await test("the first round of a recursion shows what follows a call that is not known to return", () =>
  inPage(`${lecturePage}#view=zero-alloc&function=1&step=1`, async () => {
    assert.deepEqual(await texts(".terms .text"), ["call Lecture.copy", "allocate a list cell", "return"]);
    assert.equal(await text(".result .risen"), "divsafe");
    await go("view=zero-alloc&function=1&step=6");
    assert.match(
      await text(".caption"),
      /line 9 a path that returns may now allocate, because it can allocate a list cell/,
    );
    assert.equal(await text(".cause .text"), "allocate a list cell");
    await go("view=zero-alloc&function=1&step=4");
    assert.match(await text(".caption"), /has risen, so its caller Lecture\.copy is read again/);
    await go("view=zero-alloc&function=1&step=5");
    assert.match(await text(".caption"), /again, because it calls Lecture\.copy, whose summary has changed/);
  }));

// ---- Borrows ----

function readEnvironment() {
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
  const words = (/** @type {string} */ selector) => all(selector).map((each) => each.textContent ?? "");
  const middle = (/** @type {Element} */ each) => each.getBoundingClientRect().x + each.clientWidth / 2;
  const lane = (/** @type {string} */ side) =>
    all(`.holder:has(.${side}):not(:has(.item:not(.${side})))`).map(middle);
  return {
    label: words(".steps .current .step-label")[0],
    caption: words(".caption")[0],
    sides: words(".side"),
    isInOrder:
      Math.max(...lane("left"), ...all(".side.left").map(middle)) <
      Math.min(...lane("right"), ...all(".side.right").map(middle)),
    holders: words(".holder"),
    changed: words(".holder.changed > header"),
    items: words(".holder .item").sort(),
    arrows: all(".environment .arrow").length,
  };
}

const pooled = write(
  "pooled.ml",
  `let total (l : int list) (limit : &int) =
  let mutable sum = 0 in
  List.iter (fun x -> while sum < !limit do sum <- sum + x done) l;
  sum
let pick (k : bool) (a : &mut int) (b : &mut int) =
  let mutable r = a in
  if k then r <- b;
  r := 1
let aim (n : int) =
  let a = 1 in
  let b = 2 in
  let mutable r = &a in
  let p = &mut r in
  for _ = 1 to n do p := &b done;
  !r
`,
);
const pooledPage = explore([pooled]);

await test("a join names its sides, and draws each on its own side, in its own colour", () =>
  inPage(`${lecturePage}#view=borrows`, async (page) => {
    const steps = await atEveryStep(readEnvironment);
    const join = steps.findIndex(({ label }) => label === "join");
    assert.deepEqual(steps[join].sides, ["◀ the loop's entry at line 28", "the back edge at line 34 ▶"]);
    assert.match(
      steps[join].caption,
      /entry at line 28, on the left, with the back edge at line 34, on the right, and cur/,
    );
    assert.ok(steps[join].isInOrder);
    assert.deepEqual(steps[join + 1].changed, ["A4"]);
    assert.match(steps[steps.length - 1].caption, /fixed point: cur borrows from chain/);
    assert.equal(steps[steps.length - 1].arrows, 2);

    await go(`view=borrows&step=${join}`);
    const look = (/** @type {string} */ side) =>
      page
        .locator(`.holder .item.${side}`)
        .first()
        .evaluate((item) => [item.textContent, getComputedStyle(item).backgroundColor]);
    const [left, right] = [await look("left"), await look("right")];
    assert.deepEqual([left[0], right[0]], ["◀MB l0", "MB l0▶"]);
    assert.notEqual(left[1], right[1]);
    assert.match(
      await text(".legend"),
      /MB mutable borrow.*ML its loan.*SB.*s plain value.*→ from a loan to its borrow.*◀/,
    );
  }));

await test("every environment has the borrows and loans of the compiler's trace", async () => {
  for (const [file, address] of [
    [lecture, lecturePage],
    [pooled, pooledPage],
  ]) {
    const points = miser("borrows", "--trace", file)
      .stdout.split(/^\S.*\n/m)
      .filter(Boolean);
    await inPage(address, async () => {
      for (const [point, trace] of points.entries()) {
        await go(`view=borrows&point=${point}`);
        const lines = trace.split("\n");
        for (const [index, { label, caption, items, isInOrder }] of (
          await atEveryStep(readEnvironment)
        ).entries()) {
          assertIsOneSentence(caption);
          assert.ok(isInOrder && lines[index].startsWith(`  ${label} `), lines[index]);
          const written = lines[index].match(/[|¦]?[MS][BL] l\d+/g) ?? [];
          const expected = written.map((item) => item.replace(/^\|/, "◀").replace(/^¦(.*)/, "$1▶")).sort();
          if (["merge", "fixed", "pools", "captures"].includes(label))
            assert.ok(expected.every((item) => items.includes(item)));
          else assert.deepEqual(items, expected);
        }
      }
    });
  }
});

await test("captures, pools and the sides of an `if` are in source names", () =>
  inPage(`${pooledPage}#view=borrows&point=0`, async () => {
    assert.match(await text(".caption"), /captures &limit and &mut sum|captures &mut sum and &limit/);
    await go("view=borrows&point=1");
    assert.match(await text(".environment"), /the captured sum/);
    await go("view=borrows&point=2&step=4");
    assert.deepEqual(await texts(".side"), [
      "◀ the path through r <- b at line 7",
      "the false side of the test at line 7 ▶",
    ]);
    await go("view=borrows&point=3&step=2");
    assert.match(await text(".caption"), /A1 is the pool of r and p/);
    assert.match(await text(".pool.changed"), /the pool of r, p/);
  }));

// ---- Inference ----

function readFrames() {
  const words = (/** @type {string} */ selector) =>
    [...document.querySelectorAll(selector)].map((each) => each.textContent ?? "");
  return {
    stack: words(".frame > header > strong"),
    places: words(".frame.waiting .place"),
    line: Number(words(".source .related .gutter")[0]),
    marked: words(".source .marked").join(""),
    caption: words(".caption")[0],
    changed: words(".frame .changed"),
    chains: words(".chain"),
  };
}

await test("every stack is the one that the compiler recorded", async () => {
  for (const file of [lecture, shapes]) {
    /** @typedef {{instance: string, file: string, line: number}} Located */
    /** @type {(Located & {callers: Located[], changes: {value: string}[]})[]} */
    const trace = traceOf("types", file);
    await inPage(`${file === lecture ? lecturePage : explore([file])}#view=types`, async () => {
      const steps = await atEveryStep(readFrames);
      assert.equal(steps.length, trace.length);
      trace.forEach(({ instance, line, callers, changes }, index) => {
        const step = steps[index];
        assertIsOneSentence(step.caption);
        assert.deepEqual(
          [step.line, ...step.stack],
          [line, instance, ...callers.map((each) => each.instance)],
        );
        assert.deepEqual(
          step.places,
          callers.filter((each) => each.file).map((each) => `${each.file.replace(/.*\//, "")}:${each.line}`),
        );
        if (changes.length > 0)
          assert.deepEqual(
            step.changed,
            changes.map(({ value }) => value),
          );
      });
      if (file === lecture) return;
      const stackOf = (/** @type {string} */ name) =>
        steps.find(({ stack }) => stack[0] === name)?.stack.join(" < ");
      assert.match(stackOf("fun@45:30(int)") ?? "", /^\S+ < Array\.init\(int, fun@45:30\) < <toplevel>$/);
      assert.equal(
        stackOf("area(circle)"),
        "area(circle) < total(dyn array) < total_of_scene(dyn array) < <toplevel>",
      );
    });
  }
});

await test("a widening points at its line, and names the limit that caused it", async () => {
  const source = write(
    "wide.ml",
    `method nest x (n : int) =
  if n = 0 then x
  else nest (x, n) (n - 1)
let pick n =
  let mutable x = dyn 0 in
  if n > 0 then x <- dyn "s";
  if n > 1 then x <- dyn 1.5;
  x
let () = let n = Array.length Sys.argv in ignore (nest n n); ignore (pick n)
`,
  );
  /** @type {[string[], number, string, string][]} */
  const cases = [
    [[], 3, "nest (x, n) (n - 1)", "--max-growing-calls=2"],
    [
      ["--max-growing-calls=9", "--max-recursion-instances=3"],
      3,
      "nest (x, n) (n - 1)",
      "--max-recursion-instances=3",
    ],
    [["--max-union-length=2"], 7, "x <- dyn 1.5", "--max-union-length=2"],
  ];
  for (const [flags, line, marked, limit] of cases) {
    await inPage(`${explore([source, ...flags])}#view=types`, async () => {
      const step = (await atEveryStep(readFrames)).find(
        ({ line: at, caption }) => at === line && caption.includes("limit"),
      );
      assert.equal(step?.marked, marked);
      assert.ok(step?.caption.endsWith(`because of the limit ${limit}.`), step?.caption);
    });
  }
});

await test("values are written as in the source", () => {
  const values = [
    "None",
    "Some (-1)",
    "[1; 2]",
    "true",
    "'a'",
    "()",
    '("s", 2.5)',
    "Leaf",
    "Node (Leaf, 3)",
    "{ x = 1; y = Red }",
    "dyn 0",
    "Some (Some [])",
    "Not_found",
    "7L",
    "`Up",
    "Some `Up",
    "'`'",
    '"a` b"',
  ];
  const source = `type tree = Leaf | Node of tree * int\ntype colour = Blue | Red\ntype point = { x : int; y : colour }
let f (n : int) =\n${values.map((value, index) => `  let v${index} = ${value} in ignore v${index};\n`).join("")}  let open_ = Node (Leaf, n) :: [] in open_
let _ = f (Array.length Sys.argv)`;
  return inPage(`${explore([write("values.ml", source)])}#view=types&step=1000`, async () => {
    const steps = await atEveryStep(readFrames);
    const shown = steps.flatMap(({ changed }) => changed);
    for (const [index, value] of values.entries())
      assert.ok(
        steps.some(({ caption }) => caption.endsWith(`v${index} a value, so it is ${value} so far.`)),
        value,
      );
    assert.deepEqual(shown.slice(1, values.length + 2), [...values, "[Node (Leaf, _)]"]);
  });
});

await closeBrowser();
