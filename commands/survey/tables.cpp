#include "commands/survey/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/survey/trials.h"
#include "driver/report/columns.h"

namespace miser::survey {
namespace {

constexpr const char* standing_names[] = {"proved", "top, allocated", "top, never allocated", "never reached",
                                          "contradicted"};
constexpr const char* status_names[] = {"ran", "cut short", "timed out", "rejected", "failed"};

// Settings are compared only on the programs that all of them measured.
bool is_comparable(const std::vector<Result>& results) {
  return std::all_of(results.begin(), results.end(), [](const Result& each) { return each.is_measured(); });
}

size_t total(const Tally& tally) { return std::accumulate(tally.begin(), tally.end(), size_t{0}); }

std::string place_of(const FunctionKey& key) { return fmt::format("{}:{}", key.file, key.line); }

std::string titled(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n\n{}", title, body);
}

std::string totals(const Findings& findings) {
  Columns table("lrrrrrrrr");
  std::vector<std::string> heading{"setting", "functions"};
  heading.insert(heading.end(), std::begin(standing_names), std::end(standing_names));
  heading.insert(heading.end(), {"share proved", "analysis"});
  table.add(heading);
  for (size_t setting = 0; setting < findings.settings.size(); ++setting) {
    Tally tally{};
    double milliseconds = 0;
    for (const std::vector<Result>& results : findings.results) {
      if (!is_comparable(results)) continue;
      results[setting].add_to(tally);
      milliseconds += results[setting].analysis_milliseconds;
    }
    std::vector<std::string> row{findings.settings[setting], std::to_string(total(tally))};
    for (size_t count : tally) row.push_back(std::to_string(count));
    size_t proved = tally[size_t(Standing::proved)];
    row.push_back(total(tally) == 0 ? "-" : fmt::format("{:.1f}%", 100.0 * proved / total(tally)));
    row.push_back(fmt::format("{:.1f} ms", milliseconds));
    table.add(row);
  }
  return table.text();
}

// A function may be missing under a setting that removed it.
std::map<FunctionKey, std::vector<std::string>> standings_by_setting(const std::vector<Result>& results) {
  std::map<FunctionKey, std::vector<std::string>> rows;
  for (size_t setting = 0; setting < results.size(); ++setting) {
    for (const auto& [key, standing] : results[setting].functions) {
      rows.try_emplace(key, results.size(), "-").first->second[setting] = standing_names[size_t(standing)];
    }
  }
  return rows;
}

std::string differences(const Findings& findings) {
  std::string alignment(2 + findings.settings.size(), 'l');
  Columns table(alignment);
  std::vector<std::string> heading{"function", "at"};
  heading.insert(heading.end(), findings.settings.begin(), findings.settings.end());
  table.add(heading);
  bool has_rows = false;
  for (const std::vector<Result>& results : findings.results) {
    if (!is_comparable(results)) continue;
    for (auto& [key, row] : standings_by_setting(results)) {
      if (std::equal(row.begin() + 1, row.end(), row.begin())) continue;
      row.insert(row.begin(), {key.name, place_of(key)});
      table.add(row);
      has_rows = true;
    }
  }
  if (has_rows) return titled("Verdicts that differ:", table.text());
  return findings.settings.size() > 1 ? "\nNo verdict differs between the settings.\n" : "";
}

std::string contradictions(const Findings& findings) {
  Columns table("lll");
  for (const std::vector<Result>& results : findings.results) {
    for (size_t setting = 0; setting < results.size(); ++setting) {
      for (const auto& [key, standing] : results[setting].functions) {
        if (standing == Standing::contradicted)
          table.add({key.name, place_of(key), findings.settings[setting]});
      }
    }
  }
  return table.text();
}

// Each setting is compared with the first under which the program ran to its end.
std::string differing_runs(const Findings& findings) {
  Columns table("ll");
  for (size_t program = 0; program < findings.programs.size(); ++program) {
    const std::vector<Result>& results = findings.results[program];
    std::optional<size_t> first;
    for (size_t setting = 0; setting < results.size(); ++setting) {
      if (results[setting].status != Result::Status::ran) continue;
      first = first.value_or(setting);
      const Result& usual = results[*first];
      const Result& result = results[setting];
      bool has_same_output = result.output_hash == usual.output_hash;
      if (has_same_output &&
          (!result.exit_status || !usual.exit_status || result.exit_status == usual.exit_status))
        continue;
      table.add({findings.programs[program].name,
                 fmt::format("its {} under `{}` differs from that under `{}`",
                             has_same_output ? "exit status" : "output", findings.settings[setting],
                             findings.settings[*first])});
    }
  }
  return table.text();
}

std::string unfinished(const Findings& findings) {
  Columns table("lll");
  for (size_t program = 0; program < findings.programs.size(); ++program) {
    for (size_t setting = 0; setting < findings.settings.size(); ++setting) {
      const Result& result = findings.results[program][setting];
      if (result.status == Result::Status::ran) continue;
      table.add({findings.programs[program].name, findings.settings[setting],
                 fmt::format("{}: {}", status_names[size_t(result.status)], result.reason)});
    }
  }
  return table.text();
}

}  // namespace

std::string to_text(const Findings& findings) {
  size_t comparable = std::count_if(findings.results.begin(), findings.results.end(), is_comparable);
  return fmt::format("Programs measured under every setting: {} of {}.\n\n", comparable,
                     findings.programs.size()) +
         totals(findings) + differences(findings) + titled("Contradicted:", contradictions(findings)) +
         titled("Runs that differ, so a setting may have miscompiled:", differing_runs(findings)) +
         titled("Did not finish:", unfinished(findings));
}

std::string to_csv(const Findings& findings) {
  std::string csv =
      "program,setting,status,functions,proved,top_allocated,top_never_allocated,never_reached,contradicted,"
      "analysis_ms,seconds,reason,output_hash\n";
  for (size_t program = 0; program < findings.programs.size(); ++program) {
    for (size_t setting = 0; setting < findings.settings.size(); ++setting) {
      const Result& result = findings.results[program][setting];
      Tally tally{};
      result.add_to(tally);
      csv += fmt::format("{},{},{},{}", csv_field(findings.programs[program].name),
                         csv_field(findings.settings[setting]), status_names[size_t(result.status)],
                         total(tally));
      for (size_t count : tally) csv += fmt::format(",{}", count);
      csv += fmt::format(",{:.2f},{:.2f},{},{:016x}\n", result.analysis_milliseconds, result.seconds,
                         csv_field(result.reason), result.output_hash);
    }
  }
  return csv;
}

bool has_contradiction(const Findings& findings) { return !contradictions(findings).empty(); }

}  // namespace miser::survey
