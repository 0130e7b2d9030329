// A survey's results, for people and as CSV.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/survey/results.h"
#include "driver/report/columns.h"

namespace miser::survey {
namespace {

constexpr const char* standing_names[] = {"proved", "top, allocated", "top, never allocated", "never reached",
                                          "contradicted"};
constexpr const char* status_names[] = {"ran", "cut short", "timed out", "rejected", "failed"};

// Settings are compared only on the programs that all of them measured.
bool is_comparable(const std::vector<Result>& results) {
  return std::ranges::all_of(results, &Result::is_measured);
}

size_t total(const Tally& tally) { return std::accumulate(tally.begin(), tally.end(), size_t{0}); }

std::string place_of(const FunctionKey& key) { return fmt::format("{}:{}", key.file, key.line); }

std::string titled(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n\n{}", title, body);
}

// The number of functions, and then that of each standing.
void add_tally(Cells& cells, const Tally& tally) {
  cells.push_back(std::to_string(total(tally)));
  for (size_t count : tally) cells.push_back(std::to_string(count));
}

std::string totals(const Results& all) {
  Columns table{"lrrrrrrrr"};
  Cells& heading = table.add({"setting", "functions", "share proved", "analysis"});
  heading.insert(heading.begin() + 2, std::begin(standing_names), std::end(standing_names));
  for (size_t setting = 0; setting < all.front().size(); ++setting) {
    Tally tally{};
    double milliseconds = 0;
    for (const std::vector<Result>& results : all) {
      if (!is_comparable(results)) continue;
      results[setting].add_to(tally);
      milliseconds += results[setting].analysis_milliseconds;
    }
    Cells& row = table.add({all.front()[setting].setting});
    add_tally(row, tally);
    size_t proved = tally[size_t(Standing::proved)];
    row.push_back(total(tally) == 0 ? "-" : fmt::format("{:.1f}%", 100.0 * proved / total(tally)));
    row.push_back(fmt::format("{:.1f} ms", milliseconds));
  }
  return table.text();
}

std::string differences(const Results& all) {
  Columns table{std::string(2 + all.front().size(), 'l')};
  Cells& heading = table.add({"function", "at"});
  for (const Result& result : all.front()) heading.push_back(result.setting);
  for (const std::vector<Result>& results : all) {
    if (!is_comparable(results)) continue;
    std::map<FunctionKey, Cells> rows;  // A function may be missing under a setting that removed it.
    for (size_t setting = 0; setting < results.size(); ++setting) {
      for (const auto& [key, standing] : results[setting].functions)
        rows.try_emplace(key, results.size(), "-").first->second[setting] = standing_names[size_t(standing)];
    }
    for (auto& [key, row] : rows) {
      if (std::equal(row.begin() + 1, row.end(), row.begin())) continue;
      row.insert(row.begin(), {key.name, place_of(key)});
      table.add(row);
    }
  }
  if (table.rows.size() > 1) return titled("Verdicts that differ:", table.text());
  return all.front().size() > 1 ? "\nNo verdict differs between the settings.\n" : "";
}

std::string contradictions(const Results& all) {
  Columns table{"lll"};
  for (const std::vector<Result>& results : all) {
    for (const Result& result : results) {
      for (const auto& [key, standing] : result.functions) {
        if (standing == Standing::contradicted) table.add({key.name, place_of(key), result.setting});
      }
    }
  }
  return table.text();
}

// Each setting is compared with the first under which the program ran to its end.
std::string differing_runs(const Results& all) {
  Columns table{"ll"};
  for (const std::vector<Result>& results : all) {
    auto usual = std::ranges::find(results, Result::Status::ran, &Result::status);
    for (const Result& result : results) {
      if (result.status != Result::Status::ran) continue;
      bool has_same_output = result.ending.output_hash == usual->ending.output_hash;
      bool has_same_status =
          !result.exit_status || !usual->exit_status || result.exit_status == usual->exit_status;
      if (has_same_output && has_same_status) continue;
      table.add({result.program,
                 fmt::format("its {} under `{}` differs from that under `{}`",
                             has_same_output ? "exit status" : "output", result.setting, usual->setting)});
    }
  }
  return table.text();
}

std::string unfinished(const Results& all) {
  Columns table{"lll"};
  for (const std::vector<Result>& results : all) {
    for (const auto& result : results) {
      if (result.status == Result::Status::ran) continue;
      table.add(
          {result.program, result.setting, status_names[size_t(result.status)] + (": " + result.reason)});
    }
  }
  return table.text();
}

}  // namespace

std::string to_text(const Results& all) {
  return fmt::format("Programs measured under every setting: {} of {}.\n\n",
                     std::ranges::count_if(all, is_comparable), all.size()) +
         totals(all) + differences(all) + titled("Contradicted:", contradictions(all)) +
         titled("Runs that differ, so a setting may have miscompiled:", differing_runs(all)) +
         titled("Did not finish:", unfinished(all));
}

std::string to_csv(const Results& all) {
  Columns table;
  table.add({"program", "setting", "status", "functions", "proved", "top_allocated", "top_never_allocated",
             "never_reached", "contradicted", "analysis_ms", "seconds", "reason", "output_hash"});
  for (const std::vector<Result>& results : all) {
    for (const Result& result : results) {
      Tally tally{};
      result.add_to(tally);
      Cells& row = table.add({result.program, result.setting, status_names[size_t(result.status)]});
      add_tally(row, tally);
      row.insert(row.end(), {fmt::format("{:.2f}", result.analysis_milliseconds),
                             fmt::format("{:.2f}", result.ending.seconds), result.reason,
                             fmt::format("{:016x}", result.ending.output_hash)});
    }
  }
  return table.csv();
}

bool has_contradiction(const Results& all) { return !contradictions(all).empty(); }

}  // namespace miser::survey
