// The frame of the page: the tabs, the sidebar and the keys. It shows whatever the address names.
import { button, element, fill, rem } from "page/dom.js";
import { functionItems, functionOfLine } from "page/functions.js";
import { addressWith, adjust, currentLink, indexIn, visit } from "page/link.js";
import { hasErrors, program } from "page/program.js";
import { noSelection } from "page/selection.js";
import { Sidebar } from "page/sidebar.js";
import { auditView } from "page/views/audit.js";
import { borrowsView } from "page/views/borrows.js";
import { graphView } from "page/views/graph.js";
import { inferenceView } from "page/views/inference.js";
import { problemsView } from "page/views/problems.js";
import { registersView } from "page/views/registers.js";
import { stagesView } from "page/views/stages.js";
import { targetsView } from "page/views/targets.js";
import { zeroAllocView } from "page/views/zero_alloc.js";

/** @import {Changes} from "page/link.js" */
/** @import {Screen, View} from "page/view.js" */

const views = [
  stagesView,
  graphView,
  zeroAllocView,
  borrowsView,
  inferenceView,
  auditView,
  problemsView,
  registersView,
  targetsView,
];
const keyHelp = {
  "1 to 9": "choose a view",
  "← →": "the previous or next pass, or step",
  "Home End p": "the first step, the last step, play",
  "↑ ↓": "select the previous or next source line",
  "[ ] /": "the previous or next entry of the sidebar; filter it",
  "n x o": "add a pane of code, close it, go to the other",
  "+ − t s": "larger, smaller, light or dark, show or hide the sidebar",
  Esc: "select nothing",
};

const [smallestText, largestText] = [10, 32]; // In pixels.
const roomForSidebar = 75; // The window's width, in rem.

const root = document.documentElement;
const sidebar = new Sidebar();
const tabs = element("nav.tabs");
const stage = element("main");
const help = document.createElement("dialog");
/** @type {{subject: string, screen: Screen} | undefined} */
let shown;

/**
 * @param {View} view
 * @returns {Changes} From a view of a line to a view of a function, the function is that of the line.
 */
function linkTo(view) {
  const line = view.items === functionItems ? shown?.screen.source?.line : undefined;
  const owner = line && functionOfLine(line, currentLink());
  const followed = owner ? { ...noSelection, function: owner.id, line: `${line.file}:${line.line}` } : {};
  return { view: view.name, step: undefined, ...followed };
}

/**
 * Views draw their controls afresh after every move, so the focus goes to whatever takes its element's place.
 * @param {() => void} redraw
 */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  const path = [];
  for (let node = focused; node?.parentElement; node = node.parentElement)
    path.unshift([...node.parentElement.children].indexOf(node));
  redraw();
  if (focused?.isConnected) return;
  /** @type {Element | undefined} */
  let heir = root;
  for (const index of path) heir = heir?.children[index];
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

function show() {
  const link = currentLink();
  const view = views.find(({ name }) => name === link.view) ?? (hasErrors ? problemsView : stagesView);
  root.style.fontSize = link.size ? `${Math.max(smallestText, indexIn(link.size, largestText + 1))}px` : "";
  root.style.colorScheme = link.theme === "dark" || link.theme === "light" ? link.theme : "";
  const wantsSidebar = link.sidebar ? link.sidebar === "on" : innerWidth >= roomForSidebar * rem();
  sidebar.element.hidden = !wantsSidebar || view.items.length === 0;

  const item = view.itemOf(link);
  sidebar.show(view.items, item);
  const subject = `${view.name} ${view.isOneScreen ? "" : item} ${rem()}`; // Graphs are laid out for one size.
  if (shown?.subject !== subject) {
    shown = { subject, screen: view.open(link) };
    fill(stage, shown.screen.element);
  }
  shown.screen.update(link);
  views.forEach((each, index) => {
    tabs.children[index].setAttribute("href", addressWith(linkTo(each)));
    tabs.children[index].ariaCurrent = each === view ? "page" : null;
  });
}

/** @param {number} step In pixels. */
function resize(step) {
  adjust({ size: Math.max(smallestText, Math.min(rem() + step, largestText)) });
}

function switchTheme() {
  const { colorScheme } = root.style;
  const isDark = colorScheme ? colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  adjust({ theme: isDark ? "light" : "dark" });
}

function startFiltering() {
  if (sidebar.element.hidden) adjust({ sidebar: "on" });
  sidebar.startFiltering();
}

/** @type {Record<string, () => void>} */
const keys = {
  ...Object.fromEntries(views.map((view, index) => [index + 1, () => visit(linkTo(view))])),
  ...sidebar.keys,
  "+": () => resize(2),
  "=": () => resize(2),
  "-": () => resize(-2),
  t: switchTheme,
  s: () => adjust({ sidebar: sidebar.element.hidden ? "on" : "off" }),
  "/": startFiltering,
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
  button("", "☰", keys.s, "Show or hide the sidebar"),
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
  element("header.masthead", element("strong.brand", "Miser"), tabs, settings),
  sidebar.element,
  stage,
  help,
);
addEventListener("popstate", () => keepingFocus(show));
addEventListener("resize", () => keepingFocus(show));
addEventListener("keydown", onKey);
show();
