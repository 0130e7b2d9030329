// Prints the reported instances, each like this:
//
//     sum(float array) = float or int ?    (a.ml:2, worlds 0 to 1)
//           from a.ml:5: a join of `int` and `float`
//       xs : float array
//       acc : float or int ?
//       line 5: add is split: Generic.add(int, float), Generic.add(float, float)
//
// `?` marks a union, and `!!` what is abstract or `dyn`, a dynamic call or a box.
#include "commands/types_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/text.h"

namespace miser {
namespace {

using Mark = infer::ReportedType::Mark;

class InstancePrinter {
 public:
  InstancePrinter(const Sources& sources, bool colour) : sources_(sources), colour_(colour) {}

  std::string print(const infer::ReportedInstance& instance) {
    std::string worlds = instance.first_world == instance.last_world
                             ? fmt::format("world {}", instance.first_world)
                             : fmt::format("worlds {} to {}", instance.first_world, instance.last_world);
    std::string call = instance.arguments.empty() && instance.function == "<toplevel>"
                           ? instance.function
                           : fmt::format("{}({}) = {}", instance.function,
                                         separated(instance.arguments, ", "), marked(instance.result));
    text_ = fmt::format("{}    ({}, {}{})\n", call, place(instance.span), worlds,
                        instance.is_limited ? ", limited" : "");
    explain(instance.result.mark, instance.result.origin);
    for (const infer::ReportedVariable& variable : instance.variables) {
      text_ += fmt::format("  {} : {}\n", variable.name, marked(variable.type));
      explain(variable.type.mark, variable.type.origin);
    }
    for (const infer::ReportedCall& each : instance.calls) print(each);
    for (const infer::ReportedBox& box : instance.boxes) {
      text_ += fmt::format("  line {}: {}\n", line(box.span),
                           with_mark(fmt::format("a box for `{}`", box.type), Mark::open));
      explain(Mark::open, box.origin);
    }
    for (const Note& limit : instance.limits)
      text_ += fmt::format("  line {}: a call passes the limit {}\n", line(limit.span), limit.message);
    return text_;
  }

 private:
  void print(const infer::ReportedCall& call) {
    constexpr size_t most_targets = 6;
    std::vector<std::string> targets = call.targets;
    if (targets.size() > most_targets) {
      targets.resize(most_targets);
      targets.push_back(fmt::format("and {} more", call.targets.size() - most_targets));
    }
    text_ += fmt::format("  line {}: {} is {}: {}\n", line(call.span), call.function,
                         with_mark(call.dispatch, call.origin ? Mark::open : Mark::none),
                         targets.empty() ? "it always fails" : separated(targets, ", "));
    if (call.origin) explain(Mark::open, *call.origin);
  }

  uint32_t line(Span span) const { return span.file ? sources_.position(span).line : 0; }
  std::string place(Span span) const {
    return span.file ? fmt::format("{}:{}", sources_[span.file].path, line(span)) : "?";
  }
  std::string marked(const infer::ReportedType& type) const { return with_mark(type.text, type.mark); }

  std::string with_mark(const std::string& text, Mark mark) const {
    if (mark == Mark::none) return text;
    std::string shown = text + (mark == Mark::open ? " !!" : " ?");
    return colour_ ? fmt::format("\033[1;{}m{}\033[0m", mark == Mark::open ? 31 : 33, shown) : shown;
  }

  void explain(Mark mark, const Note& origin) {
    if (mark != Mark::none) text_ += fmt::format("      from {}: {}\n", place(origin.span), origin.message);
  }

  const Sources& sources_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string instances_text(const infer::Findings& findings, const Sources& sources, bool only_unstable,
                           bool colour) {
  std::vector<const infer::ReportedInstance*> shown;
  for (const infer::ReportedInstance& instance : findings.instances) {
    bool is_empty = instance.function == "<toplevel>" && instance.variables.empty() && instance.calls.empty();
    if (sources.is_given(instance.span) && !is_empty && (!only_unstable || instance.has_marks()))
      shown.push_back(&instance);
  }
  std::stable_sort(shown.begin(), shown.end(),
                   [](const auto* left, const auto* right) { return left->span < right->span; });
  std::string text;
  std::set<std::string> seen;  // Instances can differ in ways that the source does not show.
  for (const infer::ReportedInstance* instance : shown) {
    auto [printed, is_new] = seen.insert(InstancePrinter(sources, colour).print(*instance));
    if (is_new) text += (text.empty() ? "" : "\n") + *printed;
  }
  return text;
}

std::string trace_text(const infer::Findings& findings, const Sources& sources) {
  using Kind = infer::TracedStep::Kind;
  constexpr size_t deepest_indent = 30;
  const infer::Trace& trace = findings.trace;
  std::string text;
  for (const infer::TracedStep& step : trace.steps) {
    size_t depth = 0;
    for (auto call = step.caller; call && depth < deepest_indent; call = trace.calls[call].below) ++depth;
    std::vector<std::string> parts;
    if (step.kind == Kind::start) parts.emplace_back("starts");
    if (step.kind == Kind::widen) parts.push_back(fmt::format("{} (see {})", step.detail, step.limit));
    if (step.kind == Kind::finish)
      parts.push_back((step.detail.empty() ? "never returns" : "gives " + step.detail) +
                      (step.is_in_cycle ? ", so far" : ""));
    for (const infer::TracedChange& change : step.changes)
      parts.push_back((change.variable.empty() ? "the result" : change.variable) + " = " + change.after);
    const infer::TracedFrame& frame = trace.frames[step.frame];
    text += fmt::format("{:{}}{}{}, line {}: {}\n", "", 2 * depth, frame.instance,
                        frame.is_constant ? " on constants" : "", sources.position(step.span).line,
                        separated(parts, "; "));
  }
  return text;
}

}  // namespace miser
