// usage: [SHOTS=FOLDER] node layout_test.js MISER chromium|firefox
// Every view on a projector: a window of 1280 by 720, with large text. SHOTS keeps a picture of each in both themes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { atEveryStep, closeBrowser, explore, go, inPage, root, write } from "./harness.js";
import { layoutFaults } from "./layout.js";

/** @import {Page} from "playwright-core" */

const lecture = explore([join(root, "samples/lecture.ml"), "--audit"]);
const shapes = explore([join(root, "samples/shapes.ml"), "--audit"]);
const broken = explore(
  [write("broken.ml", "let receipt amount = (amount, 1)\nlet[@zero_alloc] pay n = receipt n\n")],
  1,
);

/**
 * @param {Page} page
 * @param {string} name
 * @param {Record<string, string>} places Each has a name for its picture, which is of the step that it gives.
 */
async function check(page, name, places) {
  /** @type {string[]} */
  const faults = [];
  for (const [view, place] of Object.entries(places)) {
    for (const size of [16, 20, 22]) {
      await go(`${place}&size=${size}`);
      faults.push(...(await atEveryStep(layoutFaults)).flat());
    }
    for (const [theme, size] of process.env.SHOTS
      ? [
          ["light", 22],
          ["dark", 16],
          ["light", 16],
        ]
      : []) {
      await go(`${place}&size=${size}&theme=${theme}`);
      await page.screenshot({ path: join(process.env.SHOTS ?? "", `${name}-${view}-${theme}-${size}.png`) });
    }
  }
  assert.deepEqual(faults, []);
}

await test("lecture.ml can be read in every view, at every step", () =>
  inPage(lecture, (page) =>
    check(page, "lecture", {
      stages: "view=stages&function=1&line=0:9",
      graph: "view=graph&function=2&line=0:17",
      "zero-alloc": "view=zero-alloc&function=1&step=6",
      loop: "view=zero-alloc&function=2&step=5",
      borrows: "view=borrows&step=7",
      inference: "view=types&step=20",
      audit: "view=audit",
      problems: "view=problems",
      registers: "view=registers&function=1&line=0:9",
      targets: "view=targets&function=1&line=0:9",
    }),
  ));

await test("so can shapes.ml", () =>
  inPage(shapes, (page) =>
    check(page, "shapes", {
      stages: "view=stages&line=0:26",
      inference: "view=types&step=9",
      audit: "view=audit",
    }),
  ));

await test("and a program with errors", () =>
  inPage(broken, (page) => check(page, "broken", { problems: "view=problems" })));

await test("the judge notices each kind of fault", () =>
  inPage(`${lecture}#view=zero-alloc&size=22&step=6`, async (page) => {
    const faults = {
      "cut off": ".caption { width: 9rem; flex: none; overflow: hidden; white-space: nowrap }",
      "on top of": ".step-label { margin-right: -8ch }",
      "under five lines": ".equation { max-height: 5rem; min-height: 0 }",
      "out of sight": ".screen { padding-top: 20rem }",
    };
    for (const [fault, content] of Object.entries(faults)) {
      const sheet = await page.addStyleTag({ content });
      assert.match((await page.evaluate(layoutFaults)).join("\n"), new RegExp(fault));
      await sheet.evaluate((node) => node.parentNode?.removeChild(node));
    }
  }));

await closeBrowser();
