// usage: node benchmark.js MISER chromium|firefox [PAGE]
// Times the opening of each view of a page, by default that of a program of 10,000 lines.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { closeBrowser, explore, inPage, root, write } from "./harness.js";

const generate = () => execFileSync(join(root, "tools/gen_big"), ["many_functions", "10000"]);
const address = process.argv[4]
  ? pathToFileURL(process.argv[4]).href
  : explore([write("big.ml", generate())]);
for (const view of ["stages", "graph", "zero-alloc", "types"]) {
  await inPage(`${address}#view=${view}`, async (page) => {
    const painted = () =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    console.log(`${view.padEnd(12)}${(Number(await page.evaluate(painted)) / 1000).toFixed(2)} s`);
  });
}
await closeBrowser();
