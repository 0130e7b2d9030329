// The source beside a function's control-flow graph after any pass.
import { element } from "page/dom.js";
import { chosenFunction, codeLegend, functionHeading, functionItems, showOrigin } from "page/functions.js";
import { edgeLegend, GraphPane } from "page/graph_pane.js";
import { adjust, indexIn } from "page/link.js";
import { versionAt, versionsOf } from "page/listing.js";
import { program } from "page/program.js";
import { Selection } from "page/selection.js";
import { SourcePane } from "page/source_pane.js";
import { stopFor, Timeline } from "page/timeline.js";
import { stoppedScreen } from "page/view.js";

/** @import {Link} from "page/link.js" */
/** @import {Screen, View} from "page/view.js" */

/**
 * @param {Link} firstLink
 * @returns {Screen}
 */
function open(firstLink) {
  const compiled = chosenFunction(firstLink);
  if (!compiled) return stoppedScreen();
  // Core has no graph, and assembly has that of the machine code before it.
  const versions = versionsOf(compiled).filter(
    ({ stage, lines }) => lines.length > 0 && !["Core", "Assembly"].includes(program.stages[stage].form),
  );
  if (versions.length === 0) return stoppedScreen();
  const stops = versions.map(({ stage }) => stage);
  const usualStage = stops.findLast((stop) => program.stages[stop].form !== "Machine");
  const timeline = new Timeline(stops, (stage) => adjust({ stage }));
  const source = new SourcePane(compiled.span, { remarksFor: compiled.name });
  const graph = new GraphPane();
  const status = element("div.status");
  return {
    element: element(
      "div.screen",
      functionHeading(compiled),
      timeline.element,
      element("div.panes", source.element, graph.element),
      status,
      codeLegend(...edgeLegend()),
    ),
    update(link) {
      const selection = new Selection(link);
      const stop = stopFor(stops, indexIn(link.stage ?? usualStage, program.stages.length));
      timeline.show(stop);
      showOrigin(status, selection);
      source.show(selection);
      graph.show(`after ${program.stages[stop].name}, `, versionAt(versions, stop), selection);
    },
    keys: { ...timeline.keys, ...source.keys },
  };
}

/** @type {View} */
export const graphView = {
  name: "graph",
  title: "Graph",
  items: functionItems,
  itemOf: (link) => chosenFunction(link)?.id ?? -1,
  open,
};
