#include "commands/score/tables.h"

#include <fmt/core.h>

#include "commands/survey/trials.h"
#include "driver/report/columns.h"

namespace miser::score {
namespace {

std::string ratio_text(std::optional<double> ratio) { return ratio ? fmt::format("{:.3f}", *ratio) : "-"; }

TitledTable programs_table(const Scores& scores) {
  TitledTable table{
      "Instructions executed, and their ratio to those of the first setting", "l", {{"program"}}};
  Cells means{"geometric mean"};
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    std::optional<double> mean = scores.mean(setting);
    table.rows[0].push_back(fmt::format("[{}]", setting + 1));
    means.push_back(mean ? fmt::format("{:.0f}", *mean) : "none");
    if (setting == 0) continue;
    table.rows[0].emplace_back("ratio");
    means.push_back(ratio_text(scores.ratio(setting)));
  }
  for (const Row& row : scores.rows) {
    Cells& cells = table.rows.emplace_back(Cells{row.program});
    for (size_t setting = 0; setting < row.scores.size(); ++setting) {
      const Score& score = row.scores[setting];
      cells.push_back(score.is_right() ? std::to_string(score.counts.instructions()) : score.status_name());
      if (setting > 0) cells.push_back(ratio_text(row.ratio(setting)));
    }
  }
  table.alignment.resize(means.size(), 'r');
  table.rows.push_back(std::move(means));
  return table;
}

TitledTable totals_table(const Scores& scores) {
  TitledTable table{"Totals", "l" + std::string(scores.settings.size(), 'r'), {{"class"}, {"instructions"}}};
  for (const char* name : machine::work_names) table.rows.push_back({name});
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    std::optional<machine::Tally> total = scores.total(setting);
    table.rows[0].push_back(fmt::format("[{}]", setting + 1));
    table.rows[1].push_back(total ? std::to_string(total->instructions()) : "-");
    for (size_t work = 0; work < machine::work_names.size(); ++work)
      table.rows[work + 2].push_back(total ? std::to_string(total->counts[work]) : "-");
  }
  return table;
}

TitledTable settings_table(const Scores& scores) {
  TitledTable table{"Settings", "llrrr", {{"", "flags", "right", "ratio", "as emitted"}}};
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    table.rows.push_back(
        {fmt::format("[{}]", setting + 1), scores.settings[setting],
         fmt::format("{} of {}", scores.rows.size() - scores.mistakes(setting), scores.rows.size()),
         ratio_text(scores.ratio(setting)), ratio_text(scores.ratio(setting, /*of_emitted=*/true))});
  }
  return table;
}

}  // namespace

std::vector<TitledTable> tables_of(const Scores& scores) {
  TitledTable mistakes{"Not right, so the setting has no score", "lll", {{"program", "setting", "why"}}};
  for (const Row& row : scores.rows) {
    for (size_t setting = 0; setting < row.scores.size(); ++setting) {
      if (!row.scores[setting].is_right())
        mistakes.rows.push_back({row.program, fmt::format("[{}]", setting + 1), row.scores[setting].reason});
    }
  }
  TitledTable left_out{"Left out, as they do not run under -O2", "ll", {{"program", "why"}}};
  for (const auto& [program, reason] : scores.left_out) left_out.rows.push_back({program, reason});
  std::vector tables{programs_table(scores), totals_table(scores), settings_table(scores), mistakes,
                     left_out};
  std::erase_if(tables, [](const TitledTable& table) { return table.rows.size() == 1; });
  return tables;
}

std::string to_text(const Scores& scores) {
  std::string text;
  for (const TitledTable& table : tables_of(scores)) {
    Columns columns(table.alignment);
    for (const Cells& cells : table.rows) columns.add(cells);
    text += fmt::format("{}{}:\n\n{}", text.empty() ? "" : "\n", table.title, columns.text());
  }
  return text;
}

std::string to_csv(const Scores& scores) {
  std::string csv = "program,setting,status,instructions";
  for (const char* name : machine::work_names) csv.append(",").append(name);
  csv += ",reason\n";
  for (const Row& row : scores.rows) {
    for (size_t setting = 0; setting < row.scores.size(); ++setting) {
      const Score& score = row.scores[setting];
      auto number = [&](uint64_t count) { return score.is_right() ? fmt::format(",{}", count) : ","; };
      csv += fmt::format("{},{},{}{}", survey::csv_field(row.program),
                         survey::csv_field(scores.settings[setting]), score.status_name(),
                         number(score.counts.instructions()));
      for (uint64_t count : score.counts.counts) csv += number(count);
      csv += fmt::format(",{}\n", survey::csv_field(score.reason));
    }
  }
  return csv;
}

}  // namespace miser::score
