// The audit's report for people.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/audit/report.h"
#include "driver/report/columns.h"
#include "driver/report/functions.h"
#include "passes/zero_alloc/frames.h"
#include "support/text.h"

namespace miser::audit {
namespace {

constexpr size_t lines_shown = 20;
constexpr size_t source_bytes_shown = 60;

constexpr const char* row_names[end_count] = {"returns", "raises", "exits or loops", "jumps out"};
constexpr const char* past_tense[end_count] = {"returned", "raised", "exited",
                                               "reached `raise_notrace` or `exit`"};
constexpr const char* present_tense[] = {"returns", "raises", "exits"};
constexpr const char* verdict_names[] = {"never happens", "no allocation", "may allocate"};

// 1,234,567
std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string promise_of(const Annotations& annotations) {
  const std::vector<Promise>& promises = annotations.promises;
  if (annotations.assumption) return "assumed";
  if (promises.empty()) return "";
  return std::ranges::any_of(promises, &Promise::strict) ? "strict" : "zero_alloc";
}

class Writer {
 public:
  Writer(const Findings& findings, const Compilation& compilation, bool colour)
      : findings_(findings), compilation_(compilation), sources_(compilation.sources), colour_(colour) {}

  std::string text() {
    std::string start = "\n" + table();  // It comes first, as the conclusion speaks of what it left out.
    return start + lines() + hints() + contradictions() + conclusion();
  }

 private:
  std::string_view style(std::string_view escape) const { return colour_ ? escape : ""; }
  std::string_view bold() const { return style("\033[1m"); }
  const Definition& definition(DefinitionId id) const { return compilation_.cmm.provenance.definitions[id]; }

  std::string place(Span span) const { return place_text(span, sources_); }
  const Identity& identity(FunctionId body) const { return compilation_.cmm.functions[body].identity; }
  std::string name_of(FunctionId body) const {
    return zero_alloc::instance_name(definition(identity(body).definition), identity(body));
  }

  // ---- The table ----

  std::string table() {
    std::vector<ReportedFunction> functions = reported_functions(compilation_);
    if (functions.empty()) return "The given files define no function to measure.\n";
    Columns columns{"llllrrrl"};
    columns.add(
        {"function", "promise", "when it", "the check says", "calls", "allocations", "bytes", "the run says"},
        bold());
    bool has_several_files = definition(functions.front().definition).span.file !=
                             definition(functions.back().definition).span.file;
    auto has_promise = [&](const ReportedFunction& function) {
      return !promise_of(definition(function.definition).annotations).empty();
    };
    std::stable_partition(functions.begin(), functions.end(), has_promise);
    size_t left_out = 0;
    for (const ReportedFunction& function : functions) {
      const Definition& source = definition(function.definition);
      Totals totals = findings_.totals(function.bodies);
      if (totals.calls() == 0) has_uncalled_ = true;
      if (totals.calls() == 0 && !has_promise(function) && !compilation_.options.lists_uncalled) {
        ++left_out;
        continue;
      }
      add_rows(columns, has_several_files ? source.unit + "." + source.name : source.name,
               promise_of(source.annotations), function.summary, totals);
      for (FunctionId body : function.bodies) {
        if (identity(body).instance.empty() || findings_.totals({body}).calls() == 0) continue;
        add_rows(columns, "  " + name_of(body), "", compilation_.summaries->of[body],
                 findings_.totals({body}));
      }
    }
    if (left_out == 0) return columns.text();
    return columns.text() + fmt::format("and {} with no counted call, which --uncalled lists\n",
                                        counted(left_out, "function"));
  }

  // One for each way to end that the check allows or the run saw.
  void add_rows(Columns& columns, std::string name, std::string promise, Summary summary,
                const Totals& totals) const {
    for (End end : judged_ends) {
      if (end == ctl && totals.contradicting_calls[ctl] == 0)
        continue;  // Its calls are in the other rows too.
      Verdict verdict = verdict_of(summary, outcome_of(end));
      Counts counts = totals.counts[end];
      if (end != nor && verdict == Verdict::bot && counts.calls == 0) continue;
      auto [remark, escape] = remark_on(verdict, counts, totals.contradicting_calls[end]);
      auto number = [&](uint64_t value) { return counts.calls == 0 ? "-" : grouped(value); };
      columns.add({std::exchange(name, ""), std::exchange(promise, ""), row_names[end],
                   verdict_names[size_t(verdict)], number(counts.calls), number(counts.allocations),
                   number(counts.bytes), remark},
                  style(escape));
    }
  }

  static std::pair<std::string, std::string_view> remark_on(Verdict verdict, Counts counts,
                                                            uint64_t contradicting) {
    if (contradicting > 0) return {"CONTRADICTION", "\033[1;31m"};
    if (counts.calls == 0) return {"", "\033[2m"};
    if (verdict == Verdict::top) return {counts.allocations > 0 ? "it did" : "it did not", ""};
    if (verdict == Verdict::safe && counts.allocations == 0) return {"confirmed", "\033[32m"};
    return {"not judged", "\033[33m"};
  }

  // ---- What follows it ----

  std::string source_line(Span span) const {
    std::string_view line = sources_.line(span.file, sources_.position(span).line);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    size_t length = std::min(line.size(), source_bytes_shown);
    while (length < line.size() && (line[length] & 0xC0) == 0x80) ++length;  // To the end of a character.
    std::string shown(line.substr(0, length));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    return length < line.size() ? shown + "..." : shown;
  }

  std::string lines() const {
    if (!compilation_.options.counts_sites) return "";
    const std::vector<AllocatingLine>& lines = findings_.lines;
    if (lines.empty()) return "\nNo line allocated.\n";
    uint64_t total = 0;
    for (const AllocatingLine& line : lines) total += line.counts.bytes;
    Columns columns{"lrrrl"};
    columns.add({"lines that allocate most", "allocations", "bytes", "share", "source"}, bold());
    for (size_t i = 0; i < std::min(lines.size(), lines_shown); ++i) {
      auto [span, counts] = lines[i];
      columns.add({span.file ? fmt::format("{}:{}", sources_[span.file].path, sources_.position(span).line)
                             : "(the library's start-up)",
                   grouped(counts.allocations), grouped(counts.bytes),
                   fmt::format("{:.1f}%", 100.0 * double(counts.bytes) / double(total)),
                   span.file ? source_line(span) : ""});
    }
    std::string text = "\n" + columns.text();
    if (lines.size() <= lines_shown) return text;
    return text +
           fmt::format("and {} more, which --json lists\n", counted(lines.size() - lines_shown, "line"));
  }

  std::string hints() const {
    std::string text;
    for (const Hint& hint : findings_.hints) {
      const Definition& source = definition(identity(hint.body).definition);
      text += fmt::format("\n{}: hint: possibly imprecise: `{}` may allocate when it {}, but did not in {}\n",
                          place(source.span), name_of(hint.body), present_tense[hint.end],
                          counted(hint.calls, "call"));
      for (const Note& note : hint.chain)
        text += fmt::format("  {}: {}\n", place(note.span), headline(note.message));
    }
    return text;
  }

  std::string what_happened(const Contradiction& contradiction) const {
    std::string name = "top-level code";
    if (contradiction.function) {
      const Definition& source = definition(contradiction.function);
      name = (source.name.empty() ? "an " : "") + zero_alloc::source_name(source, source.unit);
    }
    std::string calls =
        fmt::format("{} {} {} {}", counted(contradiction.breaches.calls, "call"),
                    contradiction.is_of_a_call ? "made by" : "of", name, past_tense[contradiction.end]);
    if (contradiction.summary == Verdict::bot) return calls + ", which should never happen";
    return fmt::format("{} after {}, where there should be none", calls,
                       counted(contradiction.breaches.allocations, "allocation"));
  }

  // Grouped by what is to blame.
  std::string contradictions() const {
    std::map<Span, std::vector<Note>> by_assumption;
    std::string text;
    for (const Contradiction& contradiction : findings_.contradictions) {
      for (Span attribute : contradiction.assumptions) {
        by_assumption[attribute].push_back({contradiction.place, what_happened(contradiction)});
      }
      if (contradiction.cause == Cause::assume) continue;
      std::string blame =
          contradiction.cause == Cause::analysis
              ? fmt::format("the analysis `{}` is unsound", compilation_.options.summaries_command)
              : "no assumption explains it, so this is a bug in Miser: please report it";
      text += error(contradiction.place, what_happened(contradiction) + "\n" + blame, {});
    }
    for (auto& [attribute, notes] : by_assumption)
      text += error(attribute, "this assumption is false", notes);
    return text;
  }

  std::string error(Span span, std::string message, std::vector<Note> notes) const {
    return "\n" + render({Severity::error, Code::zero_alloc, span, std::move(message), std::move(notes)},
                         sources_, colour_);
  }

  std::string conclusion() const {
    std::string text = fmt::format("\nIn all: {}, {}.\n", counted(findings_.total.allocations, "allocation"),
                                   counted(findings_.total.bytes, "byte"));
    if (compilation_.options.optimiser.measuring == Measuring::all) {
      text +=
          "--measure=all keeps functions out of line, so this measures another program than `miser build` "
          "emits.\n";
    } else if (has_uncalled_ && compilation_.options.level > 0) {
      text +=
          "Inlined calls are counted only for a promise; --measure=all keeps every function out of line.\n";
    }
    if (findings_.unjudged_calls > 0) {
      text += fmt::format(
          "{} counted but not judged, for an `assume error`, a signal, or running out of stack or memory.\n",
          counted(findings_.unjudged_calls, "call"));
    }
    size_t count = findings_.contradictions.size();
    std::string verdict =
        count == 0 ? "No contradictions: the run agrees with every verdict."
                   : fmt::format("{}: the run disagrees with the check.", counted(count, "contradiction"));
    return text + fmt::format("{}{}{}\n", style(count == 0 ? "\033[1;32m" : "\033[1;31m"), verdict,
                              style("\033[0m"));
  }

  const Findings& findings_;
  const Compilation& compilation_;
  const Sources& sources_;
  bool colour_;
  bool has_uncalled_ = false;
};

}  // namespace

std::string to_text(const Findings& findings, const Compilation& compilation, bool colour) {
  return Writer(findings, compilation, colour).text();
}

}  // namespace miser::audit
