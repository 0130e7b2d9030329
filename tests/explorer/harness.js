// Runs Miser in a temporary folder, and opens its pages in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import {Page} from "playwright-core" */

export const root = fileURLToPath(new URL("../..", import.meta.url));
const executable = resolve(process.argv[2] ?? join(root, "build/bin/miser"));
const folder = mkdtempSync(join(tmpdir(), "miser-explorer-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-gpu", "--disable-quic"],
});
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });

/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => faults.push(message.text())); // The security policy reports here.
page.on("request", (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));

/**
 * @param {string} name
 * @param {string | Buffer} text
 * @returns {string} The name.
 */
export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/**
 * @param {...string} words
 * @returns {{status: number | null, stdout: string, stderr: string}}
 */
function miser(...words) {
  return spawnSync(executable, words, { cwd: folder, encoding: "utf8", input: "", maxBuffer: Infinity });
}

let pageCount = 0;

/**
 * @param {string[]} words For `miser explore`.
 * @param {number} [expectedStatus]
 * @returns {string} The page's address.
 */
export function explore(words, expectedStatus = 0) {
  const output = join(folder, `${++pageCount}.html`);
  const { status, stderr } = miser("explore", ...words, "-o", output);
  assert.equal(status, expectedStatus, stderr);
  return pathToFileURL(output).href;
}

/**
 * Loads a page afresh, and fails if it throws or asks for the network while it is in use.
 * @param {string} address
 * @param {(page: Page) => Promise<void>} use
 */
export async function inPage(address, use) {
  faults.length = 0;
  await page.goto("about:blank");
  await page.goto(address);
  assert.deepEqual(faults, []);
  await use(page);
  assert.deepEqual(faults, []);
}

/**
 * @param {string} selector
 * @returns {Promise<string[]>} The text of everything that it matches.
 */
export function texts(selector) {
  return page.locator(selector).allTextContents();
}

/**
 * @param {string} selector
 * @returns {Promise<string>} The same, a line each.
 */
export async function text(selector) {
  return (await texts(selector)).join("\n");
}

/**
 * Steps through the open replay for up to 20 steps, then back, and checks that each step looks the same both ways.
 * @param {string} selector What to watch.
 * @returns {Promise<string[]>} Its text at each step.
 */
export async function stepThrough(selector) {
  await page.keyboard.press("Home");
  const count = Math.min(Number((await text(".counter")).split("/")[1]), 20);
  const seen = [await text(selector)];
  while (seen.length < count) {
    await page.keyboard.press("ArrowRight");
    seen.push(await text(selector));
  }
  for (let step = count - 2; step >= 0; step--) {
    await page.keyboard.press("ArrowLeft");
    assert.equal(await text(selector), seen[step]);
  }
  return seen;
}

/** @returns {Promise<void>} */
export function closeBrowser() {
  return browser.close();
}
