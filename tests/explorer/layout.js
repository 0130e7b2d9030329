// Judges what is on the screen, as a person at the back of a hall would.

/**
 * It runs in the page, so it can use nothing around it.
 * @returns {string[]} Each text that is cut, out of sight or on top of another, and each pane under five lines.
 */
export function layoutFaults() {
  /** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
  const slack = 2; // In pixels, for rounding.
  /** @type {string[]} */
  const faults = [];
  const report = (/** @type {string} */ fault, /** @type {Node} */ node) =>
    faults.push(`${location.hash}: ${fault}: ${node.textContent?.slice(0, 50)}`);
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];

  /**
   * Only a list may scroll, downwards, and only a drawing sideways too.
   * @param {Box} box
   * @param {Element | null} parent
   * @returns {{seen: Box, isCut: boolean, isWhole: boolean}}
   */
  function clip(box, parent) {
    const seen = { left: box.left, right: box.right, top: box.top, bottom: box.bottom };
    let [isCut, isWhole] = [false, true];
    for (; parent; parent = parent.parentElement) {
      const isWindow = parent === document.documentElement;
      if (!isWindow && getComputedStyle(parent).overflowX === "visible") continue;
      const { left, top, right, bottom } = parent.getBoundingClientRect();
      const { offsetWidth, offsetHeight, clientWidth, clientHeight } = /** @type {HTMLElement} */ (parent);
      const [across, down] = [offsetWidth - clientWidth, offsetHeight - clientHeight]; // Borders and scroll bars.
      const frame = {
        left,
        top,
        right: right - across + parent.clientLeft,
        bottom: bottom - down + parent.clientTop,
      };
      const isWide = seen.left < frame.left - slack || seen.right > frame.right + slack;
      const isTall = seen.top < frame.top - slack || seen.bottom > frame.bottom + slack;
      const scrolls = parent.matches(
        ".rows, .terms, .frames, .report, .environment, .timeline, .reasons, .diagram",
      );
      isCut ||= (isWide && !parent.matches(".diagram, .sideways")) || (isTall && !scrolls);
      isWhole &&= !isWide && !isTall;
      for (const edge of /** @type {const} */ (["left", "top"]))
        seen[edge] = Math.max(seen[edge], frame[edge]);
      for (const edge of /** @type {const} */ (["right", "bottom"]))
        seen[edge] = Math.min(seen[edge], frame[edge]);
      if (seen.left >= seen.right || seen.top >= seen.bottom) break;
    }
    return { seen, isCut, isWhole };
  }

  /** @type {{node: Node, seen: Box}[]} */
  const visible = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode());) {
    const text = node.textContent ?? "";
    if (!text.trim() || !node.parentElement?.checkVisibility()) continue;
    range.setStart(node, text.length - text.trimStart().length);
    range.setEnd(node, text.trimEnd().length);
    for (const box of range.getClientRects()) {
      const { seen, isCut } = clip(box, node.parentElement);
      if (isCut) report("cut off", node);
      if (seen.left < seen.right && seen.top < seen.bottom) visible.push({ node, seen });
    }
  }
  visible.forEach(({ node, seen: a }, index) => {
    for (const { node: other, seen: b } of visible.slice(0, index)) {
      const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (width > slack && height > slack) report(`on top of "${other.textContent}"`, node);
    }
  });

  const mustBeSeen = `.caption, .legend, .term.result, .term.cause, .sides, .steps .current, .stop.current,
    .box.current > header, .box.current .banner, .source :is(.selected, .related) > .gutter, .element.changed`;
  for (const each of all(mustBeSeen)) {
    if (each.textContent && !clip(each.getBoundingClientRect(), each.parentElement).isWhole)
      report("out of sight", each);
  }

  const line = 1.4 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const pane of all(".pane")) {
    const body = pane.querySelector(".rows, .terms, .frames, .report, .environment, .diagram");
    if (!body || body.clientHeight < 5 * line - slack) report("under five lines", pane);
  }
  if (all(".pane").length === 0 || all("main .legend").length !== 1)
    report("no pane or no legend", document.body);
  return faults;
}
