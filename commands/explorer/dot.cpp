// `miser dump --dot`: control-flow graphs in the language of Graphviz.
#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/explorer/snapshot.h"
#include "driver/report/report.h"
#include "driver/runner.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser::explorer {
namespace {

// Graphviz reads entities in a label, and refuses bytes that are not UTF-8.
std::string label_text(std::string_view bytes) {
  std::string text;
  for (unsigned char byte : bytes) {
    if (byte < ' ' || byte > '~') {
      text += fmt::format("\\\\{:03}", byte);
    } else if (byte == '&') {
      text += "&amp;";
    } else {
      text.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(char(byte));
    }
  }
  return text;
}

// By DrawnEdge::Kind.
constexpr const char* edge_styles[] = {"", ", color=blue, style=bold, constraint=false",
                                       ", color=red, style=dashed"};

std::string cluster(const FunctionSnapshot& function) {
  auto node = [&](BlockId block) { return fmt::format("f{}_b{}", function.id.index, block.index); };
  Table<BlockId, std::string> labels;
  for (const ListedLine& line : function.lines) {
    if (!line.block) continue;
    if (line.block.index >= labels.size()) labels.resize(line.block.index + 1);
    labels[line.block] += label_text(line.text) + "\\l";
  }
  std::string text = fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", function.id.index,
                                 label_text(title_of(*function.identity)));
  for (BlockId block : labels.ids())
    text += fmt::format("    {} [label=\"{}\"];\n", node(block), labels[block]);
  for (const DrawnEdge& edge : function.edges) {
    text += fmt::format("    {} -> {} [label=\"{}\"{}];\n", node(edge.from), node(edge.to), edge.label,
                        edge_styles[size_t(edge.kind)]);
  }
  return text + "  }\n";
}

// One graph, with a cluster for each function that is not the library's.
std::string to_dot(const Compilation& compilation) {
  std::string text = "digraph program {\n  node [shape=box, fontname=monospace];\n";
  for (const FunctionSnapshot& function : take_snapshot(compilation)) {
    Span place = place_of(function, compilation);
    if (!place.file || compilation.sources.is_users(place)) text += cluster(function);
  }
  return text + "}\n";
}

}  // namespace
}  // namespace miser::explorer

int miser::commands::dump_graphs(const Options& options) {
  if (options.stage == "parse" || options.stage == "types" ||
      find_pass(pass_for_stage(options.stage)).gives == Form::core)
    throw Failure(fmt::format("there are no graphs yet at `{}`; the first are at `lower`", options.stage));
  Compilation compilation = compilation_to_dump(options);
  const Pass* last = &find_pass(pass_for_stage(options.stage));
  if (last->gives == Form::assembly) --last;  // Assembly has the blocks of the code that it is written from.
  if (compile_through(compilation, last->name)) write_output(explorer::to_dot(compilation));
  return report_diagnostics(compilation);
}
