// Runs Miser in a temporary folder, and opens its pages in Chromium or Firefox.
// A test's arguments are the compiler, and `chromium` or `firefox`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import {Page} from "playwright-core" */

export const root = fileURLToPath(new URL("../..", import.meta.url));
const executable = resolve(process.argv[2] ?? join(root, "build/bin/miser"));
const folder = mkdtempSync(join(tmpdir(), "miser-explorer-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/**
 * @param {...string} names
 * @returns {string | undefined} The first of those programs that is on the PATH.
 */
function find(...names) {
  const places = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => places.map((place) => join(place, name))).find(existsSync);
}

// Playwright drives an unpatched Firefox by WebDriver BiDi.
const isFirefox = process.argv[3] === "firefox";
const browser = isFirefox
  ? await firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
    })
  : await chromium.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
      ignoreDefaultArgs: ["--hide-scrollbars"], // They take room.
    });
const page = await browser.newPage({
  viewport: { width: 1280, height: 720 },
  ...(isFirefox ? {} : { offline: true }),
});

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
export function miser(...words) {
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
 * Goes to another place in the open page.
 * @param {string} fragment `view=graph&size=20`
 */
export async function go(fragment) {
  await page.evaluate((wanted) => {
    history.pushState(null, "", `#${wanted}`);
    dispatchEvent(new Event("popstate"));
  }, fragment);
}

/**
 * Goes through every step of the open replay, inside the page, which is far quicker than by keys.
 * @template T
 * @param {() => T} look It runs in the page, so it can use nothing around it.
 * @returns {Promise<T[]>} What it gave at each step. A view that is no replay has one.
 */
export function atEveryStep(look) {
  return page.evaluate(`(() => {
    const count = Number(document.querySelector(".counter")?.textContent.split("/")[1] ?? 1);
    const press = (key) => count > 1 && dispatchEvent(new KeyboardEvent("keydown", { key }));
    return Array.from({ length: count }, (_, step) => (press(step ? "ArrowRight" : "Home"), (${look})()));
  })()`);
}

/** @returns {Promise<void>} */
export function closeBrowser() {
  return browser.close();
}
