// usage: node explorer_test.js [MISER]
// Uses the explorer as a person does: by its tabs, its rows and its keys.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { closeBrowser, explore, inPage, root, stepThrough, text, texts, write } from "./harness.js";

/** @import {Page} from "playwright-core" */

const tour = explore([join(root, "samples/tour.ml"), "--audit"]);
const lecture = explore([join(root, "samples/lecture.ml")]);
const smallSource = write(
  "small.ml",
  `let twice x = x + x
let[@inline never] fail n = if n > 9 then raise Not_found else n
let guarded n = try fail (twice n) with Not_found -> 0
let[@inline never] rec copy list = match list with [] -> [] | x :: rest -> x :: copy rest
let sum a = let s = ref 0 in for i = 1 to a do s := !s + fail i done; !s
let pair x = (x, x)
`,
);
const small = explore([smallSource]);

/**
 * @param {Page} page
 * @param {string} name An entry of the sidebar.
 */
async function choose(page, name) {
  await page.locator("aside .row").getByText(name, { exact: true }).first().click();
}

/** @param {Page} page */
async function visitEveryView(page) {
  for (const tab of await page.locator(".tabs a").all()) {
    await tab.click();
    await tab.and(page.locator("[aria-current]")).waitFor();
    assert.notEqual(await text("main"), "");
  }
}

await test("every view opens, by its tab and by its key", () =>
  inPage(tour, async (page) => {
    await visitEveryView(page);
    await page.keyboard.press("2");
    assert.match(await text(".tabs [aria-current]"), /Graph/);
    await page.goBack();
    assert.match(await text(".tabs [aria-current]"), /Problems/);
  }));

await test("a line and its instructions mark each other, through inlining", () =>
  inPage(small, async (page) => {
    await choose(page, "guarded");
    await page.locator(".source .row", { hasText: "let twice" }).click();
    assert.match(await text(".stage.focused .selected"), /= (add|shl) .*twice/);
    assert.match(await text(".stage:last-child .selected"), /(add|lea|shl)q/);
    await page.locator(".stage.focused .selected").first().click();
    assert.equal((await texts(".source .marked")).join(""), "x + x");
    assert.match(await text(".status"), /From small.ml:1 in .*twice, inlined at small.ml:3/);
  }));

await test("idle passes are merged, changes are marked, and the address keeps it all", async () => {
  let address = "";
  await inPage(small, async (page) => {
    await choose(page, "guarded");
    await page.locator('.stop[title*="unroll"]').click();
    assert.match(await text(".focused footer"), /no change in: .*unroll/);
    await page.locator(".stop", { hasText: "inline" }).first().click();
    assert.match(await text(".focused .removed"), /call @Small.twice/);
    assert.match(await text(".focused .added"), /int_add/);
    await page.keyboard.press("n");
    await page.keyboard.press("ArrowLeft");
    address = page.url();
  });
  await inPage(address, async () => {
    assert.equal((await texts(".stage")).length, 3);
    assert.match(await text(".focused"), /call @Small.twice/);
  });
});

await test("the heading says why a function allocates", () =>
  inPage(small, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("pai\n");
    assert.match(await text(".heading"), /Small.pair.*may allocate.*small.ml:6.*tuple/);
  }));

await test("graphs set back edges and exception edges apart", () =>
  inPage(`${small}#view=graph`, async (page) => {
    await choose(page, "guarded");
    assert.equal((await texts(".arrow.exception")).length, 1);
    await choose(page, "sum");
    for (const stop of await page.locator(".stop").all()) {
      await stop.click();
      assert.equal((await texts(".arrow.back")).length, 1);
    }
  }));

await test("the zero-alloc replay rises from bot to the summary", () =>
  inPage(`${small}#view=zero-alloc`, async (page) => {
    await choose(page, "copy");
    const entries = await stepThrough(".box:has-text('b0: entry') .banner");
    assert.equal(entries[0], "norbotexnbotdivbotctlbot");
    assert.ok(entries.includes("norsafeexnbotdivsafectlbot"), "at first, only the base case returns");
    assert.equal(entries.at(-1), await text(".heading .summary"));
    await page.getByLabel("Last step").click();
    assert.match(await text(".caption"), /least fixed point/);
  }));

await test("the borrows replay merges a chain of reborrows into one abstraction", () =>
  inPage(`${lecture}#view=borrows`, async (page) => {
    const counts = (await stepThrough(".abstraction header")).map((names) => names.split("A").length - 1);
    const labels = await texts(".step-label");
    for (const label of ["convert", "merge", "reduce", "join", "collapse"])
      assert.ok(labels.includes(label), label);
    labels.forEach((label, step) => label === "merge" && assert.equal(counts[step], counts[step - 1] - 1));
    await page.keyboard.press("End");
    assert.match(await text(".caption"), /fixed point/);
    assert.equal((await texts(".abstraction")).length, 1);
    assert.equal((await texts(".arrow.mutable")).length, 2);
  }));

await test("the inference replay shows an element rise, and a recursion widen", () =>
  inPage(`${lecture}#view=types`, async () => {
    const frames = (await stepThrough(".frame.current")).join("\n");
    assert.match(frames, /^total\(float array\).*sum<int = 0> → <float or int>/m);
    assert.match(frames, /^nest\(dyn, int\).*widened, to keep within --max-/m);
  }));

await test("the audit sets counts beside verdicts and lines", () =>
  inPage(`${tour}#view=audit`, async (page) => {
    assert.match(await text(".finding"), /0 contradictions/);
    const cells = await page.locator("tr", { hasText: "history" }).locator("td").allTextContents();
    assert.deepEqual(cells.slice(1), ["returns", "top", "1,000", "1,000", "1,000", "16,000"]);
    assert.match(await text(".source .selected"), /16,000 B.*history/);
  }));

await test("the audit shows a false assumption", () => {
  const source =
    "let[@zero_alloc assume][@inline never] f x = [x]\nlet _ = Sys.opaque_identity (f (Array.length Sys.argv))";
  return inPage(`${explore([write("lie.ml", source), "--audit"], 4)}#view=audit`, async () => {
    assert.match(await text(".finding.error"), /f is safe for nor.*An assumption is false/);
  });
});

await test("a program with errors gets a page, as far as it compiled", async () => {
  await inPage(explore([write("unparsed.ml", "let x = (")], 1), async (page) => {
    assert.match(await text(".finding"), /error\[syntax\]/);
    await visitEveryView(page);
  });
  await inPage(explore([write("untyped.ml", 'let x = 1 + "one"'), "--audit"], 1), async (page) => {
    assert.equal(await text(".source .marked"), '"one"');
    await visitEveryView(page);
    await page.keyboard.press("1");
    assert.deepEqual(await texts(".stop"), ["parse"]);
  });
  await inPage(explore([write("broken.ml", "let[@zero_alloc] f x = (x, x)")], 1), async (page) => {
    assert.match(await text(".finding"), /error\[zero-alloc\]/);
    await page.keyboard.press("1");
    assert.match(await text(".stage:last-child"), /miser_refill/);
  });
});

await test("source text is never markup, whatever its bytes", () => {
  const markup = "</script><!--<img src=x>{{data}}&amp;";
  const bytes = Buffer.concat([
    Buffer.from(`let f () = print_string "${markup}é\u202e`),
    Buffer.from([0xff, 0]),
    Buffer.from('"; 7\r\n'),
  ]);
  return inPage(explore([write("<b>.ml", bytes)]), async (page) => {
    assert.equal(await text(".source .row"), `1let f () = print_string "${markup}é\ufffd\ufffd\ufffd"; 7`);
    await visitEveryView(page);
    assert.deepEqual(await texts("img, b"), []);
  });
});

await test("an address that was edited still opens", async () => {
  const nonsense = "function=x&panes=-1,1e9,&focus=9&line=0:1e9&origin=0.5&stage=z&step=-4&point=77";
  await inPage(`${tour}#view=none&${nonsense}`, visitEveryView);
});

await test("a long program draws only what is in sight", () => {
  const arms = Array.from(
    { length: 200 },
    (_, index) => `  | ${index} -> g (x + ${index})${"\n".repeat(10)}`,
  );
  const source = `let f g x = match x with\n${arms.join("")}  | _ -> 0\n`;
  return inPage(explore([write("long.ml", source), "-O0"]), async (page) => {
    assert.ok((await texts(".row")).length < 300);
    await page.goto(`${page.url()}#view=graph&line=0:1992`);
    assert.match(await text(".source .selected"), /199 -> g/);
    assert.match(await text(".graph header"), /the 80 nearest/);
    assert.match(await text(".box .selected"), /398/);
  });
});

await test("Cmm text gets a page too", () =>
  inPage(explore([join(root, "samples/cmm/sum.cmm")]), async (page) => {
    assert.match(await text(".stop"), /^input/);
    await visitEveryView(page);
  }));

await closeBrowser();
