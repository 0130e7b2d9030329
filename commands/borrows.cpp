// `miser borrows`: each loop's fixed point, as text or JSON. `--trace` adds every step of every join.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "commands/commands.h"
#include "driver/report/report.h"
#include "driver/runner.h"
#include "passes/borrow/check.h"
#include "passes/borrow/report.h"
#include "support/files.h"
#include "support/text.h"

namespace miser::commands {
namespace {

using borrow::Group;
using borrow::MergePoint;

// Every loop of the given files, whether or not the checker came to it, and the other merge points if they
// are traced. One in a functor is shown for its first application.
std::vector<MergePoint> points_to_show(const Compilation& compilation) {
  std::multimap<Span, MergePoint> points;
  for (const mir::SourceLoop& loop : compilation.mir.loops)
    points.insert({loop.span, {loop.function, loop.span, true}});
  for (MergePoint& point : borrow::find_merge_points(compilation.mir, compilation.options.borrows)) {
    if (!compilation.sources.is_given(point.span)) continue;
    if (!point.is_loop) {
      point.function.erase(0, point.function.find('.') + 1);
      if (compilation.options.borrows.traces) points.insert({point.span, std::move(point)});
    } else if (auto loop = points.lower_bound(point.span);
               loop != points.end() && loop->second.iterations == 0) {
      point.function = loop->second.function;
      loop->second = std::move(point);
    }
  }
  return mapped(points, [](const auto& entry) { return entry.second; });
}

Json to_json(const std::vector<Group::Member>& members, const char* other_end) {
  return mapped(members, [&](const Group::Member& member) {
    Json json = {{"id", member.id}, {"kind", member.is_mutable ? "mut" : "shared"}};
    if (!member.variable.empty()) json[other_end] = member.variable;
    return json;
  });
}

Json to_json(const std::vector<Group>& groups) {
  return mapped(groups, [](const Group& group) -> Json {
    return {{"regions", group.regions},
            {"borrows", to_json(group.borrows, "of")},
            {"loans", to_json(group.loans, "to")}};
  });
}

Json to_json(const MergePoint& point, const Compilation& compilation) {
  Json json = located({{"function", point.function}}, point.span, compilation.sources, Json::object());
  if (point.is_loop) {
    json.update({{"iterations", point.iterations},
                 {"joins", point.log.joins},
                 {"merges", point.log.merges},
                 {"environment", point.environment},
                 {"abstractions", to_json(point.abstractions)},
                 {"others", to_json(point.others)}});
  }
  if (compilation.options.borrows.traces) json["trace"] = borrow::to_lines(point.log.trace);
  return json;
}

std::string to_line(std::string_view label, const Group& group) {
  std::string line = fmt::format("{:10} {}", label, group.text);
  auto add = [&](std::string_view heading, std::vector<std::string> names) {
    std::erase(names, "");
    if (!names.empty()) line += fmt::format("  {} {}", heading, separated(names, ", "));
  };
  add("in", group.regions);
  add("borrows", mapped(group.borrows, &Group::Member::variable));
  add("lends to", mapped(group.loans, &Group::Member::variable));
  return line;
}

void print(const MergePoint& point, const Compilation& compilation) {
  const Sources& sources = compilation.sources;
  const char* kind = point.is_loop ? "loop" : point.is_entry ? "start" : "join";
  std::string text = fmt::format("{}:{}: {} in {}", sources[point.span.file].path,
                                 sources.position(point.span).line, kind, point.function);
  if (point.is_loop) text += ", " + so_many(point.iterations, "iteration");
  for (const std::string& line : borrow::to_lines(point.log.trace)) text += "\n  " + line;
  if (!point.environment.empty()) text += fmt::format("\n  {:10} {}", "invariant", point.environment);
  for (const Group& group : point.abstractions) text += "\n  " + to_line("cursors", group);
  for (const Group& group : point.others) text += "\n  " + to_line("other", group);
  write_output(text + "\n");
}

}  // namespace

int borrows(const Options& options) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compilation.options.lists_loops = true;
  std::vector<MergePoint> points;
  if (compile_through(compilation, "lower")) points = points_to_show(compilation);
  compile_through_checks(compilation);

  if (!options.prints_json) {
    for (const MergePoint& point : points) print(point, compilation);
    return report_diagnostics(compilation);
  }
  Json lists = {{"loops", Json::array()}};
  for (const MergePoint& point : points) {
    const char* list = point.is_loop ? "loops" : point.is_entry ? "captures" : "joins";
    lists[list].push_back(to_json(point, compilation));
  }
  return report_as_json(compilation, lists);
}

}  // namespace miser::commands
