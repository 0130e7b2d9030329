// The frame of the page: the tabs, the sidebar and the keys. It shows whatever the address names.
import { button, element, fill } from "page/dom.js";
import { addressWith, adjust, currentLink, visit } from "page/link.js";
import { hasErrors, program } from "page/program.js";
import { noSelection } from "page/selection.js";
import { Sidebar } from "page/sidebar.js";
import { auditView } from "page/views/audit.js";
import { borrowsView } from "page/views/borrows.js";
import { graphView } from "page/views/graph.js";
import { inferenceView } from "page/views/inference.js";
import { problemsView } from "page/views/problems.js";
import { stagesView } from "page/views/stages.js";
import { zeroAllocView } from "page/views/zero_alloc.js";

/** @import {Changes} from "page/link.js" */
/** @import {Screen, View} from "page/view.js" */

const views = [stagesView, graphView, zeroAllocView, borrowsView, inferenceView, auditView, problemsView];
const keyHelp = {
  "1 to 7": "choose a view",
  "← →": "the previous or next pass, or step",
  "Home End p": "the first step, the last step, play",
  "↑ ↓": "select the previous or next source line",
  "[ ] /": "the previous or next entry of the sidebar; filter it",
  "n x o": "add a pane of code, close it, go to the other",
  "+ − t s": "larger, smaller, light or dark, hide the sidebar",
  Esc: "select nothing",
};

const root = document.documentElement;
const sidebar = new Sidebar();
const tabs = element("nav.tabs");
const stage = element("main");
const help = document.createElement("dialog");
/** @type {{subject: string, screen: Screen} | undefined} */
let shown;

/**
 * @param {View} view
 * @returns {Changes}
 */
function linkTo(view) {
  return { view: view.name, step: undefined };
}

function show() {
  const link = currentLink();
  const view = views.find(({ name }) => name === link.view) ?? (hasErrors ? problemsView : stagesView);
  const item = view.itemOf(link);
  views.forEach((each, index) => {
    tabs.children[index].setAttribute("href", addressWith(linkTo(each)));
    tabs.children[index].ariaCurrent = each === view ? "page" : null;
  });
  sidebar.show(view.items, item);
  const subject = view.isOneScreen ? view.name : `${view.name} ${item}`;
  if (shown?.subject !== subject) {
    shown = { subject, screen: view.open(link) };
    fill(stage, shown.screen.element);
  }
  shown.screen.update(link);
}

/** @param {number} step In pixels. */
function resize(step) {
  root.style.fontSize = `${Math.max(10, Math.min(parseFloat(getComputedStyle(root).fontSize) + step, 32))}px`;
  shown = undefined; // Graphs must be laid out again.
  show();
}

function switchTheme() {
  const isDark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
}

/** @type {Record<string, () => void>} */
const keys = {
  ...Object.fromEntries(views.map((view, index) => [index + 1, () => visit(linkTo(view))])),
  ...sidebar.keys,
  "+": () => resize(2),
  "=": () => resize(2),
  "-": () => resize(-2),
  t: switchTheme,
  s: () => document.body.classList.toggle("without-sidebar"),
  "?": () => help.showModal(),
  Escape: () => adjust(noSelection),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
  const action = shown?.screen.keys[event.key] ?? keys[event.key];
  if (!action || isTyping || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

const paths = program.files
  .filter(({ isGiven }) => isGiven)
  .map(({ path }) => path)
  .join(" ");
const settings = element(
  "span.controls",
  button("", "A−", keys["-"], "Smaller text"),
  button("", "A+", keys["+"], "Larger text"),
  button("", "◐", keys.t, "Light or dark"),
  button("", "?", keys["?"], "Keys"),
);
document.title = `${paths} · Miser explorer`;
fill(
  tabs,
  views.map(({ title }, index) => element("a", element("kbd", `${index + 1}`), title)),
);
fill(
  help,
  element("h2", "Keys"),
  element(
    "table",
    Object.entries(keyHelp).map(([key, text]) => element("tr", element("th", key), element("td", text))),
  ),
  button("", "Close", () => help.close()),
);
document.body.append(
  element("header.masthead", element("strong.brand", "Miser"), tabs, element("span.detail", paths), settings),
  sidebar.element,
  stage,
  help,
);
addEventListener("popstate", show);
addEventListener("keydown", onKey);
show();
