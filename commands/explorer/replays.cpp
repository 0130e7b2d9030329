// What each of the three analyses recorded on its way to a fixed point.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/explorer/page.h"
#include "driver/report/functions.h"
#include "driver/runner.h"
#include "passes/borrow/check.h"
#include "passes/borrow/report.h"
#include "passes/infer/infer.h"
#include "passes/zero_alloc/rounds.h"

namespace miser::explorer {
namespace {

// Where the block starts, in the function's own text.
Span span_of(const cmm::Block& block, const cmm::Program& program) {
  for (const cmm::Instr& instr : block.instrs) {
    if (Span span = program.provenance.outermost(instr.origin); span.file) return span;
  }
  return {};
}

Json term_json(const zero_alloc::Term& term, const cmm::Program& program) {
  constexpr const char* kinds[] = {"loop", "instruction", "handler", "successor", "exit"};
  Json json = {{"kind", kinds[size_t(term.kind)]}, {"value", to_json(term.value)}};
  if (term.target) json["target"] = term.target.index;
  if (term.instr == nullptr) return json;
  json["text"] = site_text(*term.instr, program);
  json["span"] = span_json(program.provenance.outermost(term.instr->origin));
  if (const auto* call = term.instr->as<Call>()) json["callee"] = call->callee.index;
  return json;
}

Json visit_json(const zero_alloc::Visit& visit, const cmm::Program& program) {
  Json json = {{"block", visit.block.index},
               {"before", to_json(visit.before)},
               {"after", to_json(visit.value)},
               {"hasChanged", visit.has_changed},
               {"terms", Json::array()}};
  for (const zero_alloc::Term& term : visit.terms) json["terms"].push_back(term_json(term, program));
  if (const auto& rise = visit.rise)
    json["rise"] = {
        {"outcome", name_of(rise->outcome)}, {"term", rise->term}, {"isInherited", rise->is_inherited}};
  return json;
}

const char* reason_for(const zero_alloc::Round& round) {
  if (round.risen_callee) return "callee";
  return round.is_recursive && round.phase == zero_alloc::Phase::complete ? "loops" : "first";
}

Json side_json(const borrow::Side& side) { return {{"name", side.name}, {"span", span_json(side.span)}}; }

Json step_json(const borrow::TracedStep& step) {
  constexpr const char* sides[] = {"", "left", "right"};
  constexpr const char* kinds[] = {"variable", "caller", "captured", "anonymous", "abstraction", "pool"};
  Json json = {{"label", step.label}, {"side", sides[size_t(step.side)]}, {"environment", Json::array()}};
  if (step.label == "fixed" || step.label == "captures") json["text"] = step.text;
  if (!step.left.name.empty())
    json["sides"] = {{"left", side_json(step.left)}, {"right", side_json(step.right)}};
  for (const borrow::Holder& holder : step.environment) {
    json["environment"].push_back({{"kind", kinds[size_t(holder.kind)]},
                                   {"name", holder.name},
                                   {"value", holder.value},
                                   {"variables", holder.variables},
                                   {"isChanged", holder.is_changed}});
  }
  if (step.merge) {
    json["merge"] = {{"removed", step.merge->removed},
                     {"kept", step.merge->kept},
                     {"loan", step.merge->loan.index},
                     {"isFusion", step.merge->is_fusion},
                     {"taken", span_json(step.merge->taken)}};
  }
  return json;
}

Json step_json(const infer::TracedStep& step) {
  constexpr const char* kinds[] = {"start", "rise", "widen", "finish"};
  Json json = {{"kind", kinds[size_t(step.kind)]},
               {"frame", step.frame.index},
               {"caller", index_or_none(step.caller)},
               {"span", span_json(step.span)},
               {"changes", Json::array()}};
  for (const infer::TracedChange& change : step.changes) {
    json["changes"].push_back({{"variable", change.variable},
                               {"declaredAt", change.declaration.begin},
                               {"type", change.type},
                               {"before", change.before},
                               {"after", change.after}});
  }
  if (!step.limit.empty()) json["limit"] = step.limit;
  if (!step.detail.empty()) json["detail"] = step.detail;
  if (step.is_in_cycle) json["isInCycle"] = true;
  return json;
}

}  // namespace

Json zero_alloc_replay(const Compilation& compilation, const cmm::Program& program) {
  Json rounds = Json::array();
  if (!compilation.summaries) return rounds;
  zero_alloc::Checking checking = compilation.summaries->checking;
  for (const zero_alloc::Round& round : zero_alloc::record_rounds(program, checking)) {
    Json json = {{"id", round.function.index},      {"component", round.component},
                 {"reason", reason_for(round)},     {"callee", index_or_none(round.risen_callee)},
                 {"before", to_json(round.before)}, {"after", to_json(round.after)}};
    if (const Assumption* assumption = zero_alloc::assumption_on(round.function, program, checking))
      json["assumed"] = to_json(assumption->at_most);
    for (const cmm::Block& block : program.functions[round.function].blocks)
      json["blocks"].push_back(span_json(span_of(block, program)));
    for (const zero_alloc::Visit& visit : round.visits) json["visits"].push_back(visit_json(visit, program));
    for (FunctionId caller : round.queued) json["queued"].push_back(caller.index);
    rounds.push_back(std::move(json));
  }
  return rounds;
}

Json borrows_replay(Options options) {
  options.borrows.traces = true;
  options.remarked_passes.clear();
  Compilation own(options);
  own.reports_summaries = true;
  if (!compile_through(own, "lower")) return Json::array();
  std::vector<borrow::MergePoint> points = borrow::find_merge_points(own.mir, options.borrows);
  std::ranges::stable_sort(points, {}, &borrow::MergePoint::span);
  Json replay = Json::array();
  for (const borrow::MergePoint& point : points) {
    if (!own.sources.is_given(point.span) || point.log.trace.empty()) continue;
    Json steps = mapped(point.log.trace, [](const auto& step) { return step_json(step); });
    const char* kind = point.is_loop ? "loop" : point.is_entry ? "captures" : "join";
    replay.push_back(
        {{"function", point.function}, {"span", span_json(point.span)}, {"kind", kind}, {"steps", steps}});
  }
  return replay;
}

Json inference_replay(Options options) {
  options.traces = true;
  options.remarked_passes.clear();
  Compilation own(options);
  own.reports_summaries = own.reports_types = true;
  compile_through(own, "infer");
  Json replay = {{"frames", Json::array()}, {"calls", Json::array()}, {"steps", Json::array()}};
  if (!own.findings) return replay;
  const infer::Trace& trace = own.findings->trace;
  for (const infer::TracedFrame& frame : trace.frames)
    replay["frames"].push_back(
        {{"instance", frame.instance}, {"span", span_json(frame.span)}, {"isConstant", frame.is_constant}});
  for (const infer::TracedCall& call : trace.calls)
    replay["calls"].push_back(
        {{"frame", call.frame.index}, {"span", span_json(call.span)}, {"below", index_or_none(call.below)}});
  for (const infer::TracedStep& step : trace.steps) replay["steps"].push_back(step_json(step));
  return replay;
}

}  // namespace miser::explorer
