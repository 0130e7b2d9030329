// Scores as one web page, with no script: a bar for each program and setting, and the tables.
#include <fmt/core.h>

#include <algorithm>

#include "commands/score/scores.h"

namespace miser::score {
namespace {

// Okabe and Ito's, which the colour-blind can tell apart.
constexpr const char* bar_colours[] = {"#999999", "#0072b2", "#e69f00", "#009e73",
                                       "#cc79a7", "#56b4e9", "#d55e00"};
constexpr int names_width = 240;
constexpr int bars_width = 520;
constexpr int bar_height = 14;
constexpr int group_gap = 8;

constexpr char page_start[] = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Miser: scores</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.4 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em; }
h2 { font-size: 1.1em; margin-top: 2em; }
ul { list-style: none; padding: 0; }
svg { max-width: 100%; font-size: 11px; fill: currentColor; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.1em 0.7em; text-align: left; border-bottom: 1px solid #8884; }
.r { text-align: right; }
.mistake { fill: #d22; font-weight: bold; }
</style>
<h1>Scores</h1>
<p>Instructions executed, as a ratio to those of the first setting. Shorter is better.</p>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (char c : text) html += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  return html;
}

const char* colour_of(size_t setting) { return bar_colours[setting % std::size(bar_colours)]; }

struct Bar {
  std::optional<double> ratio;
  const char* otherwise;
};
struct Group {
  std::string name;
  std::vector<Bar> bars;
};

std::vector<Group> groups_of(const Scores& scores) {
  std::vector<Group> groups{{"geometric mean"}};
  for (const Row& row : scores.rows) groups.push_back({row.program});
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    groups[0].bars.push_back({scores.ratio(setting), "no score"});
    for (size_t index = 0; index < scores.rows.size(); ++index) {
      const Score& score = scores.rows[index].scores[setting];
      groups[index + 1].bars.push_back(
          {scores.rows[index].ratio(setting), score.is_right() ? "no baseline" : score.status_name()});
    }
  }
  return groups;
}

std::string chart(const Scores& scores) {
  std::vector<Group> groups = groups_of(scores);
  double longest = 1;
  for (const Group& group : groups) {
    for (const Bar& bar : group.bars) longest = std::max(longest, bar.ratio.value_or(0));
  }
  std::string shapes;
  int top = 0;
  for (const Group& group : groups) {
    shapes += fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", names_width - 8,
                          top + bar_height - 3, escaped(group.name));
    for (size_t setting = 0; setting < group.bars.size(); ++setting, top += bar_height) {
      auto [ratio, otherwise] = group.bars[setting];
      double width = ratio.value_or(0) / longest * bars_width;
      if (ratio) {
        shapes += fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\"/>",
                              names_width, top, width, bar_height - 2, colour_of(setting));
      }
      shapes += fmt::format("<text x=\"{:.1f}\" y=\"{}\"{}>{}</text>\n", names_width + width + 4,
                            top + bar_height - 4, ratio ? "" : " class=\"mistake\"",
                            ratio ? fmt::format("{:.3f}", *ratio) : otherwise);
    }
    top += group_gap;
  }
  return fmt::format(
      "<svg role=\"img\" aria-label=\"The ratios, which the tables below repeat\" width=\"{0}\" viewBox=\"0 "
      "0 {0} {1}\">\n"
      "{2}<path d=\"M{3:.1f} 0V{1}\" stroke=\"#8888\" stroke-dasharray=\"3\"/>\n</svg>\n",
      names_width + bars_width + 60, top, shapes, names_width + bars_width / longest);
}

std::string table_html(const std::string& title, const Columns& table) {
  std::string html = fmt::format("<h2>{}</h2>\n<table>\n", title);
  for (const auto& [cells, style] : table.rows) {
    html += "<tr>";
    for (size_t column = 0; column < cells.size(); ++column) {
      html += fmt::format("<{0}{1}>{2}</{0}>", &cells == &table.rows[0].cells ? "th" : "td",
                          table.alignment[column] == 'r' ? " class=\"r\"" : "", escaped(cells[column]));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

}  // namespace

std::string to_page(const Scores& scores) {
  std::string page = std::string(page_start) + "<ul>\n";
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    page += fmt::format("<li><span style=\"color: {}\">&#9632;</span> [{}] <code>{}</code></li>\n",
                        colour_of(setting), setting + 1, escaped(scores.settings[setting]));
  }
  page += "</ul>\n" + chart(scores);
  for (const auto& [title, table] : tables_of(scores)) page += table_html(title, table);
  return page + "</html>\n";
}

}  // namespace miser::score
