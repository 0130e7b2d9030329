// --summaries=COMMAND: an analysis in any language, whose summaries are reported and audited in place of
// Miser's. The command reads the final Cmm as JSON, and prints
//
//     {"version": 1, "summaries": {"Main.f": {"nor": "safe", "exn": "top", "div": "bot", "ctl": "bot"}, ...}}
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "driver/outside/passes.h"
#include "driver/stopwatch.h"
#include "ir/cmm/print.h"
#include "passes/zero_alloc/effects.h"
#include "support/failure.h"

namespace miser {
namespace {

using nlohmann::json;

constexpr int answer_version = 1;

[[noreturn]] void blame_analysis(const std::string& command, const std::string& fault) {
  throw Failure(fmt::format("the analysis `{}` {}", command, fault));
}

Summary read_summary(const json& entry, const std::string& function, const std::string& command) {
  auto read = [&](const char* key) {
    for (Verdict verdict : {Verdict::bot, Verdict::safe, Verdict::top}) {
      if (entry.contains(key) && entry[key] == zero_alloc::name_of(verdict)) return verdict;
    }
    blame_analysis(command,
                   fmt::format(R"(must give "bot", "safe" or "top" as the "{}" of `{}`)", key, function));
  };
  return {read("nor"), read("exn"), read("div"), entry.contains("ctl") ? read("ctl") : Verdict::top};
}

}  // namespace

void take_outside_summaries(Compilation& compilation) {
  const std::string& command = compilation.options.summaries_command;
  if (command.empty() || !compilation.summaries) return;
  Stopwatch stopwatch(compilation.options.times_passes);
  Outcome outcome = run_outside_command(command, cmm::to_json(compilation.cmm, compilation.sources));
  stopwatch.lap("outside-summaries");
  if (outcome.status != 0) blame_analysis(command, fmt::format("failed with status {}", outcome.status));
  const json answer = json::parse(outcome.output, nullptr, /*allow_exceptions=*/false);
  if (!answer.contains("summaries") || !answer.contains("version") || answer["version"] != answer_version) {
    blame_analysis(command,
                   R"(must print JSON of the form {"version": 1, "summaries": {NAME: SUMMARY, ...}})");
  }

  const json& summaries = answer["summaries"];
  Table<FunctionId, std::string> names = cmm::function_names(compilation.cmm);
  for (FunctionId function : names.ids()) {
    if (compilation.cmm.functions[function].is_removed()) continue;
    if (!summaries.contains(names[function]))
      blame_analysis(command, fmt::format("gave no summary for `{}`", names[function]));
    compilation.summaries->of[function] = read_summary(summaries[names[function]], names[function], command);
  }
}

}  // namespace miser
