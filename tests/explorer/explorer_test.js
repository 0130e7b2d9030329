// usage: node explorer_test.js MISER
// Uses the explorer as a person does: by its tabs, its rows and its keys.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { closeBrowser, explore, go, inPage, miser, root, text, texts, write } from "./harness.js";

/** @import {Page} from "playwright-core" */

const tour = explore([join(root, "samples/tour.ml"), "--audit"]);
const lecture = explore([join(root, "samples/lecture.ml"), "--audit"]);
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
const small = explore([smallSource, "--target=x86-64"]);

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
    assert.match(await text(".tabs [aria-current]"), /Targets/);
  }));

await test("a line and its instructions mark each other, through inlining", () =>
  inPage(small, async (page) => {
    await choose(page, "guarded");
    await page.locator(".source .row", { hasText: "let twice" }).locator(".gutter").click();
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
    assert.match(await text(".pass"), /Then no change in /);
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

await test("the targets stand side by side, and a click in one marks the other", async () => {
  const pages = ["x86-64", "aarch64"].map((target) => explore([smallSource, `--target=${target}`]));
  /** @type {string[]} */
  const shown = [];
  for (const address of pages) {
    await inPage(`${address}#view=targets`, async (page) => {
      await choose(page, "twice");
      assert.deepEqual(await texts(".stage header strong"), ["x86-64", "aarch64"]);
      await page.locator(".stage .row", { hasText: "%rax" }).first().click();
      assert.equal((await texts(".source .marked")).join(""), "x + x");
      assert.match(await text(".stage:last-child .selected"), /(add|lsl)\s+x0, x0/);
      shown.push(await text(".panes"));
    });
  }
  assert.equal(shown[0], shown[1], "it makes no difference which one the stages are for");
});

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

await test("a click on a line says why it was not inlined, and why it is on the heap", () =>
  inPage(lecture, async (page) => {
    const line = page.locator(".source .row", { hasText: "first :: copy rest" });
    assert.deepEqual(await texts(".remarks"), []);
    await line.locator(".badge.declined").click();
    assert.match(
      await text(".remarks"),
      /stays in the heap: it is returned.*copy is not inlined: it is recursive/,
    );
    assert.equal(miser("explore", smallSource, "-o", "quiet.html").stderr, "", "they are for the page alone");
  }));

await test("marks that are far down scroll into view, for a line and for a pass", () => {
  const calls = Array.from({ length: 80 }, (_, index) => `  g ${index};\n`).join("");
  const source = `let twice x = x + x\nlet f g x =\n${calls}  twice x\n`;
  return inPage(explore([write("far.ml", source)]), async (page) => {
    const isSeen = (/** @type {string} */ selector) =>
      page
        .locator(selector)
        .first()
        .evaluate((row) => {
          const { left, top, height } = row.getBoundingClientRect();
          return row.contains(document.elementFromPoint(left + 5, top + height / 2));
        });
    await choose(page, "f");
    await page.locator(".stop", { hasText: "inline" }).first().click();
    assert.ok(await isSeen(".focused .row.removed"));
    for (const line of [4, 83]) {
      await go(`${new URL(page.url()).hash.slice(1)}&line=0:${line}`);
      for (const pane of [".source", ".stage.focused", ".stage:last-child"])
        assert.ok(await isSeen(`${pane} .selected`), pane);
    }
  });
});

await test("the size and the theme are in the address", async () => {
  let address = "";
  await inPage(small, async (page) => {
    for (const key of ["+", "+", "t", "3"]) await page.keyboard.press(key);
    await page.locator(".tabs a", { hasText: "Graph" }).click();
    address = page.url();
  });
  await inPage(address, async (page) => {
    const look = () => [
      getComputedStyle(document.body).fontSize,
      getComputedStyle(document.body).colorScheme,
    ];
    assert.deepEqual(await page.evaluate(look), ["18px", "dark"]);
  });
});

await test("entries of the sidebar that share a name are told apart", () => {
  const source = "let f x = x + 1\nlet g = f\nlet f x = g x * 2\nlet h x = x let h y = h y\n";
  return inPage(explore([write("twins.ml", source)]), async () => {
    assert.deepEqual(
      (await texts("aside .text")).filter((name) => /^[fh]\b/.test(name)),
      ["f line 1", "f line 3", "h no. 1", "h no. 2"],
    );
  });
});

await test("the sidebar tells the user's `main` from the generated one", () =>
  inPage(explore([write("own.ml", "let main () = print_int 1\nlet () = main ()\n")]), async () => {
    assert.deepEqual((await texts("aside .row")).slice(0, 4), ["own.ml", "main", "Generated", "main"]);
  }));

await test("Enter on a step, a pass or an entry of the sidebar keeps the focus there", () =>
  inPage(lecture, async (page) => {
    for (const [view, selector] of [
      ["borrows", ".steps .row"],
      ["stages", ".stop"],
      ["graph", "aside .row"],
    ]) {
      await go(`view=${view}`);
      const [third, fourth] = (await texts(selector)).slice(2);
      await page.locator(selector).nth(2).press("Enter");
      assert.equal(await text(`${selector}.current:focus`), third);
      await page.keyboard.press("Tab");
      assert.equal(await text(":focus"), fourth);
    }
  }));

await test("from the audit, Graph opens the function of the selected line", () =>
  inPage(`${lecture}#view=audit&function=2`, async (page) => {
    await page.keyboard.press("2");
    assert.equal(await text("h1"), "Lecture.(top level)", "that of the hottest line");
    assert.match(await text(".source .selected"), /nest count count/);
    await page.keyboard.press("6");
    await page.getByRole("button", { name: "lecture.ml:9" }).click();
    await page.locator(".tabs a", { hasText: "Graph" }).click();
    await page.locator(".graph").waitFor();
    assert.equal(await text("h1"), "Lecture.copy");
  }));

await test("every row of the audit has a name", () => {
  const source = '# 7 "made.mly"\nlet () = print_string (Format.asprintf "%d" (Random.int 1))\n';
  return inPage(`${explore([write("nameless.ml", source), "--audit"])}#view=audit`, async () => {
    assert.deepEqual((await texts(".counts td:first-child")).sort(), [
      "made.mly:7",
      "the library's start-up",
    ]);
  });
});

await test("live ranges are drawn in the lanes that the code names, with their spills and reloads", async () => {
  const source = write("busy.ml", "let f g a b c = let x = g a in let y = g b in x + y + a + b + c\n");
  for (const flags of [[], ["--regalloc=colouring", "--registers=6"]]) {
    await inPage(`${explore([source, ...flags])}#view=registers`, async (page) => {
      const rows = await page.locator(".ranges .row").evaluateAll((all) =>
        all.map((row) => ({
          code: row.querySelector(".code")?.textContent ?? "",
          bars: [...row.querySelectorAll(".cell")].map((cell) => cell.getAttribute("title")),
        })),
      );
      const lanes = await texts(".lanes .cell");
      const definitions = rows.flatMap(({ code, bars }) => {
        const [, value, register] = /^ +(v\d+)%(\w+) = /.exec(code) ?? [];
        return value ? [[bars[lanes.indexOf(register)], `${value} in ${register}`]] : [];
      });
      assert.ok(definitions.length >= 4);
      for (const [drawn, written] of definitions) assert.equal(drawn, written);
      const spill = rows.find(({ code }) => code.endsWith(" spill"));
      const [, value, slot] = /(v\d+).*(spill\d+)/.exec(spill?.code ?? "") ?? [];
      assert.ok(spill?.bars.includes(`${value} in ${slot}`), "a value that outlives a call is spilled");
      assert.ok(rows.some(({ code }) => code.endsWith(" reload")));
      assert.match(await text(".live-ranges header"), /[1-9]\d* spills?, [1-9]\d* reloads?/);
    });
  }
});

await test("the audit sets counts beside verdicts and lines", () =>
  inPage(`${tour}#view=audit`, async (page) => {
    assert.match(await text(".finding"), /0 contradictions/);
    const cells = await page.locator("tr", { hasText: "history" }).locator("td").allTextContents();
    assert.deepEqual(cells.slice(1), ["returns", "top", "1,000", "1,000", "16,000"]);
    assert.match(await text(".source .selected"), /16,000.*history/);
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
    assert.equal(await text(".source .text"), `let f () = print_string "${markup}é\ufffd\ufffd\ufffd"; 7`);
    await visitEveryView(page);
    assert.deepEqual(await texts("img, b"), []);
  });
});

await test("an address that was edited still opens", async () => {
  const nonsense =
    "function=x&panes=-1,1e9,&focus=9&line=0:1e9&origin=0.5&stage=z&step=-4&point=77&size=x&theme=7&sidebar=2";
  await inPage(`${tour}#view=none&${nonsense}`, visitEveryView);
});

await test("a long program draws only what is in sight", () => {
  const arms = Array.from(
    { length: 200 },
    (_, index) => `  | ${index} -> g (x + ${index})${"\n".repeat(10)}`,
  );
  const source = `let f g x = match x with\n${arms.join("")}  | _ -> 0\n`;
  return inPage(explore([write("long.ml", source), "-O0"]), async () => {
    assert.ok((await texts(".row")).length < 500);
    await go("view=graph&line=0:1992");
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
