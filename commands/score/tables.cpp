// Scores as tables, for people and as CSV.
#include <fmt/core.h>

#include "commands/score/scores.h"
#include "support/text.h"

namespace miser::score {
namespace {

std::string ratio_text(std::optional<double> ratio) { return ratio ? fmt::format("{:.3f}", *ratio) : "-"; }
std::string label_of(size_t setting) { return fmt::format("[{}]", setting + 1); }

Columns programs_table(const Scores& scores) {
  Columns table{"l" + std::string(2 * scores.settings.size() - 1, 'r')};
  auto add_row = [&](const std::string& name, auto count, auto ratio) {
    Cells& cells = table.add({name, count(0)});
    for (size_t setting = 1; setting < scores.settings.size(); ++setting)
      cells.insert(cells.end(), {count(setting), ratio(setting)});
  };
  add_row("program", label_of, [](size_t) { return "ratio"; });
  for (const Row& row : scores.rows) {
    auto count = [&](size_t setting) {
      const Score& score = row.scores[setting];
      return score.is_right() ? std::to_string(score.counts.instructions()) : score.status_name();
    };
    add_row(row.program, count, [&](size_t setting) { return ratio_text(row.ratio(setting)); });
  }
  auto mean = [&](size_t setting) {
    return scores.mean(setting) ? fmt::format("{:.0f}", *scores.mean(setting)) : "none";
  };
  add_row("geometric mean", mean, [&](size_t setting) { return ratio_text(scores.ratio(setting)); });
  return table;
}

// The instructions, and then each class of work.
void add_counts(Cells& cells, const std::optional<machine::Tally>& tally, const char* otherwise) {
  cells.push_back(tally ? std::to_string(tally->instructions()) : otherwise);
  for (size_t work = 0; work < machine::work_names.size(); ++work)
    cells.push_back(tally ? std::to_string(tally->counts[work]) : otherwise);
}

Columns totals_table(const Scores& scores) {
  Columns table{"l" + std::string(scores.settings.size(), 'r')};
  for (const char* name : {"class", "instructions"}) table.add({name});
  for (const char* name : machine::work_names) table.add({name});
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    Cells column{label_of(setting)};
    add_counts(column, scores.total(setting), "-");
    for (size_t row = 0; row < column.size(); ++row) table.rows[row].cells.push_back(column[row]);
  }
  return table;
}

}  // namespace

std::vector<std::pair<std::string, Columns>> tables_of(const Scores& scores) {
  Columns settings{"llrrr"}, mistakes{"lll"}, left_out{"ll"};
  settings.add({"", "flags", "right", "ratio", "as emitted"});
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    settings.add({label_of(setting), scores.settings[setting],
                  fmt::format("{} of {}", scores.rows.size() - scores.mistakes(setting), scores.rows.size()),
                  ratio_text(scores.ratio(setting)), ratio_text(scores.ratio(setting, /*of_emitted=*/true))});
  }
  mistakes.add({"program", "setting", "why"});
  for (const auto& [program, each] : scores.rows) {
    for (size_t setting = 0; setting < each.size(); ++setting) {
      if (!each[setting].is_right()) mistakes.add({program, label_of(setting), each[setting].reason});
    }
  }
  left_out.add({"program", "why"});
  for (const auto& [program, reason] : scores.left_out) left_out.add({program, reason});
  std::vector<std::pair<std::string, Columns>> tables{
      {"Instructions executed, and their ratio to those of the first setting", programs_table(scores)},
      {"Totals", totals_table(scores)},
      {"Settings", settings},
      {"Not right, so the setting has no score", mistakes},
      {"Left out, as they do not run under -O2", left_out}};
  std::erase_if(tables, [](const auto& table) { return table.second.rows.size() == 1; });
  return tables;
}

std::string to_text(const Scores& scores) {
  return separated(tables_of(scores), "\n",
                   [](const auto& table) { return table.first + ":\n\n" + table.second.text(); });
}

std::string to_csv(const Scores& scores) {
  Columns table;
  Cells& heading = table.add({"program", "setting", "status", "instructions", "reason"});
  heading.insert(heading.end() - 1, machine::work_names.begin(), machine::work_names.end());
  for (const Row& row : scores.rows) {
    for (size_t setting = 0; setting < row.scores.size(); ++setting) {
      const Score& score = row.scores[setting];
      Cells& cells = table.add({row.program, scores.settings[setting], score.status_name()});
      add_counts(cells, score.is_right() ? std::optional(score.counts) : std::nullopt, "");
      cells.push_back(score.reason);
    }
  }
  return table.csv();
}

}  // namespace miser::score
