// Draws boxes and arrows. The boxes are ordinary elements; dagre places them, and the arrows are SVG.
import { button, element, fill, rem } from "page/dom.js";
import { Graph, layout } from "page/vendor/dagre.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{from: string, to: string, kind: string, label: string}} Arrow A `back` one points upstream. */

const smallestFit = 0.8; // Text must stay legible, so a larger drawing scrolls.
const largestFit = 1.25;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

/**
 * @param {{kind: string, label: string}} arrow
 * @param {Point[]} points
 * @param {Partial<Point>} [labelPlace]
 * @returns {SVGElement}
 */
export function drawArrow({ kind, label }, points, { x = 0, y = 0 } = {}) {
  let curve = `M${points[0].x},${points[0].y}`;
  for (let index = 1; index < points.length - 1; index++) {
    const [bend, next] = [points[index], points[index + 1]];
    const share = index === points.length - 2 ? 1 : 0.5;
    curve += `Q${bend.x},${bend.y} ${bend.x + (next.x - bend.x) * share},${bend.y + (next.y - bend.y) * share}`;
  }
  const [last, tip] = points.slice(-2);
  const degrees = (Math.atan2(tip.y - last.y, tip.x - last.x) * 180) / Math.PI;
  return shape(
    "g",
    { class: `arrow ${kind}` },
    shape("path", { d: curve }),
    shape("polygon", {
      points: "1,0 -10,5 -10,-5",
      transform: `translate(${tip.x},${tip.y}) rotate(${degrees})`,
    }),
    shape("text", { x, y }, label),
  );
}

/**
 * dagre leaves room for an arrow from a box to itself, but does not route it well.
 * @param {Arrow} arrow
 * @param {Point & {width: number, height: number}} box
 * @returns {SVGElement}
 */
function drawLoop(arrow, { x, y, width, height }) {
  const [side, reach, top, foot] = [x + width / 2, 38, y - height / 2 + 10, y + height / 2 - 10];
  const points = [
    { x: side, y: foot },
    { x: side + reach, y: foot },
    { x: side + reach, y: top },
    { x: side, y: top },
  ];
  return drawArrow(arrow, points, { x: side + reach, y });
}

export class Diagram {
  #canvas = element("div.canvas");
  #size = { width: 1, height: 1 };
  #zoom = 1;

  element = element("div.diagram", this.#canvas);
  controls = element(
    "span.controls",
    button("", "−", () => this.#setZoom(this.#zoom / 1.25), "Zoom out"),
    button("", "fit", () => this.#setZoom(this.#fittingZoom()), "Show the whole drawing"),
    button("", "+", () => this.#setZoom(this.#zoom * 1.25), "Zoom in"),
  );

  constructor() {
    this.element.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) this.element.scrollBy(-event.movementX, -event.movementY);
    });
  }

  /**
   * The diagram must be in the document, as the boxes are measured.
   * @param {Map<string, HTMLElement>} boxes
   * @param {Arrow[]} arrows
   */
  draw(boxes, arrows) {
    this.#setZoom(1);
    fill(this.#canvas, [...boxes.values()]);
    const graph = new Graph({ multigraph: true });
    const em = rem();
    graph.setGraph({ nodesep: 1.5 * em, ranksep: 1.2 * em, edgesep: em, marginx: em / 2, marginy: em / 2 });
    for (const [id, box] of boxes) graph.setNode(id, { width: box.offsetWidth, height: box.offsetHeight });
    const routes = arrows.map(({ from, to, kind, label }, index) => {
      const route = {
        width: 0.6 * em * label.length + (from === to ? 20 : 0),
        height: label ? 1.2 * em : 0,
        labelpos: "c",
        points: /** @type {Point[]} */ ([]),
        x: 0,
        y: 0,
      };
      graph.setEdge(kind === "back" ? to : from, kind === "back" ? from : to, route, `${index}`);
      return route;
    });
    if (boxes.size > 0) layout(graph);

    for (const [id, box] of boxes) {
      const { x, y, width, height } = graph.node(id);
      Object.assign(box.style, { left: `${x - width / 2}px`, top: `${y - height / 2}px` });
    }
    const { width = 1, height = 1 } = graph.graph();
    this.#size = { width, height };
    Object.assign(this.#canvas.style, { width: `${width}px`, height: `${height}px` });
    const sheet = shape("svg", this.#size);
    arrows.forEach((arrow, index) => {
      const points = arrow.kind === "back" ? routes[index].points.toReversed() : routes[index].points;
      sheet.append(
        arrow.from === arrow.to
          ? drawLoop(arrow, graph.node(arrow.to))
          : drawArrow(arrow, points, routes[index]),
      );
    });
    this.#canvas.prepend(sheet);
    this.#setZoom(Math.max(this.#fittingZoom(), smallestFit));
  }

  /** @returns {number} */
  #fittingZoom() {
    const { clientWidth, clientHeight } = this.element;
    return Math.min((clientWidth - 2) / this.#size.width, (clientHeight - 2) / this.#size.height, largestFit);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.#zoom = zoom;
    this.#canvas.style.zoom = `${zoom}`;
  }
}
