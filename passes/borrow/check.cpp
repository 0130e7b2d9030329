#include "passes/borrow/check.h"

#include <fmt/core.h>

#include <optional>

#include "ir/edit.h"
#include "passes/borrow/flow.h"
#include "passes/borrow/interpreter.h"
#include "passes/borrow/renaming.h"
#include "passes/borrow/report.h"
#include "passes/borrow/tail_calls.h"
#include "support/internal_error.h"
#include "support/text.h"

namespace miser::borrow {
namespace {

// With more entries than this, chains of them are shortened.
constexpr size_t long_environment = 24;

void note_back_edge(Value& value, Span loop) {
  if (value.kind == Value::Kind::bottom && !value.cause.loop.file) value.cause.loop = loop;
  for (Part& part : value.parts) note_back_edge(part.value, loop);
}

// Visits blocks in reverse postorder, and finishes an inner loop before its outer one goes round.
class Analysis {
 public:
  Analysis(const mir::Function& code, const Settings& settings, Findings& findings)
      : code_(code),
        function_(*code.borrows),
        settings_(settings),
        findings_(findings),
        flow_(code),
        blocks_(code.blocks.size()) {
    for (BlockId block : flow_.cfg.order) {
      BlockId loop = flow_.loops.is_header(block) ? flow_.loops.outer(block) : flow_.loops.innermost(block);
      (loop ? blocks_[loop].body : outermost_).push_back(block);
    }
  }

  void run() {
    Environment& start = blocks_[entry_block].arrivals[0];
    interpreter(start, entry_block).enter_function();
    if (settings_.traces) trace_captures(start);
    blocks_[entry_block].is_queued = true;
    visit_all(outermost_);
  }

  void add_to(Report& report, const Provenance& provenance) {
    if (!captures_.trace.empty()) {
      DefinitionId definition = code_.identity.definition;
      Span span = definition ? provenance.definitions[definition].span : span_of(entry_block);
      report.push_back({code_.identity.name, span, false, 0, captures_, /*is_entry=*/true});
    }
    for (BlockId block : flow_.cfg.order) {
      State& state = blocks_[block];
      if (!state.head && state.log.joins == 0) continue;
      MergePoint& point = report.emplace_back(
          MergePoint{code_.identity.name, span_of(block), bool(state.head), state.iterations, state.log});
      add_counts(state.body, point.log);
      if (state.head) describe_fixed_point(point, *state.head, function_, names_);
    }
  }

 private:
  struct State {
    // The latest environment on each edge, by the rank of its source.
    std::map<uint32_t, Environment> arrivals;
    bool is_queued = false;
    Log log;

    // Of a loop's head.
    std::optional<Environment> head;
    std::vector<BlockId> body;  // An inner loop is there as its head.
    uint32_t iterations = 0;
    std::set<VariableId> changing;
  };

  Interpreter interpreter(Environment& environment, BlockId block) {
    return {function_, names_, findings_, environment, block};
  }
  Joiner joiner(BlockId block) { return {function_, settings_, names_, block, blocks_[block].log}; }

  template <class Kind>
  bool starts_with(BlockId block) const {
    return !flow_.steps[block].empty() && function_.steps[flow_.steps[block].front()].as<Kind>();
  }
  bool is_loop(BlockId block) const { return starts_with<llbc::step::LoopHead>(block); }
  Span span_of(BlockId block) const { return code_.blocks[block].instrs.front().origin.span; }

  void add_counts(const std::vector<BlockId>& body, Log& log) const {
    for (BlockId block : body) {
      log.joins += blocks_[block].log.joins;
      log.merges += blocks_[block].log.merges;
      add_counts(blocks_[block].body, log);
    }
  }

  void trace_captures(const Environment& start) {
    std::string captures = describe_captures(function_);
    if (!captures.empty())
      Joiner(function_, settings_, names_, entry_block, captures_).trace("captures", start, captures);
  }

  Side side_from(uint32_t rank, BlockId block) const {
    return settings_.traces ? side_of(flow_.cfg.order[rank], block, code_, flow_.cfg) : Side();
  }

  void visit_all(const std::vector<BlockId>& blocks) {
    for (BlockId block : blocks) {
      if (has_given_up_ || !std::exchange(blocks_[block].is_queued, false)) continue;
      is_loop(block) ? find_fixed_point(block) : interpret(block, join_arrivals(block));
    }
  }

  void interpret(BlockId block, Environment environment) {
    for (StepId step : flow_.steps[block]) {
      interpreter(environment, block).run(step);
      shorten_if_long(environment, block);
    }
    const BlockList& successors = flow_.cfg.successors[block];
    for (size_t edge = 0; edge < successors.size(); ++edge) {
      State& next = blocks_[successors[edge]];
      Environment& arrival = next.arrivals[flow_.cfg.rank[block]];
      if (edge + 1 < successors.size()) {
        arrival = environment;
      } else {
        std::swap(arrival, environment);  // The last edge needs no copy.
      }
      next.is_queued = true;
    }
  }

  void shorten_if_long(Environment& environment, BlockId block) {
    if (environment.entries.size() <= shorten_above_) return;
    Settings quiet;
    Log unused;
    Joiner(function_, quiet, names_, block, unused).shorten_chains(environment);
    shorten_above_ = long_environment + 2 * environment.entries.size();
  }

  Environment arrive(Environment environment, BlockId block) {
    Interpreter arrival = interpreter(environment, block);
    // An exception edge ends the scopes that it leaves. That step is written once, in the handler.
    if (is_landing(code_.blocks[block]) && starts_with<llbc::step::EndScopes>(block))
      arrival.run(flow_.steps[block].front());
    arrival.forget_all_but(flow_.live[block]);
    tidy(environment);
    return environment;
  }

  // In a loop the arrivals are kept: an inner loop that is already fixed sends nothing on the next pass.
  Environment join_arrivals(BlockId block) {
    bool is_merge = flow_.cfg.predecessors[block].size() > 1;
    std::map<uint32_t, Environment>& kept = blocks_[block].arrivals;
    std::map<uint32_t, Environment> arrivals =
        is_merge && flow_.loops.innermost(block) ? kept : std::exchange(kept, {});
    if (!is_merge) return std::move(arrivals.begin()->second);

    Joiner joins = joiner(block);
    std::optional<Environment> joined;
    Side earlier = side_from(arrivals.begin()->first, block);
    for (auto& [rank, arrival] : arrivals) {
      Environment next = arrive(std::move(arrival), block);
      if (joined) {
        joins.name_sides(std::exchange(earlier, {"the paths that are joined so far"}),
                         side_from(rank, block));
        joins.turn_to(Marker::left, *joined);
        joins.trace("left", *joined);
        joins.turn_to(Marker::right, *joined);
        joins.trace("right", next);
        next = joins.join(std::move(*joined), std::move(next), [](const Entry&) { return true; });
      }
      joined = std::move(next);
    }
    return std::move(*joined);
  }

  // ---- Loops ----

  // The head keeps its environment when an outer loop goes round, so nested loops' passes add up and do not
  // multiply.
  void find_fixed_point(BlockId loop) {
    State& state = blocks_[loop];
    while (!has_given_up_ && widen_head(loop)) {
      if (state.iterations == settings_.max_iterations) return give_up(loop);
      ++state.iterations;
      interpret(loop, *state.head);
      visit_all(state.body);
    }
    state.is_queued = false;
  }

  // Joins what has arrived into the head's environment, and says whether that has changed.
  bool widen_head(BlockId loop) {
    State& state = blocks_[loop];
    Joiner joins = joiner(loop);
    auto is_from_outside = [&](const Entry& entry) {
      return entry.block != loop && !flow_.loops.contains(loop, entry.block);
    };
    bool has_changed = false;
    state.changing.clear();
    for (auto& [rank, arrival] : std::exchange(state.arrivals, {})) {
      bool is_back_edge = rank >= flow_.cfg.rank[loop];
      Side entry{"the loop's entry", span_of(loop)};
      Side arriving = is_back_edge ? Side{"the back edge", side_from(rank, loop).span} : entry;
      if (state.head)
        joins.name_sides(state.log.joins == 0 ? entry : Side{"the loop's head", entry.span}, arriving);
      joins.turn_to(state.head ? Marker::right : Marker::none, state.head ? *state.head : arrival);
      if (!is_back_edge) joins.trace("entry", arrival);
      Environment next = arrive(std::move(arrival), loop);
      if (is_back_edge) {
        for (auto& [variable, value] : next.variables) note_back_edge(value, span_of(loop));
        joins.trace("back", next);
      }

      if (state.head) {
        next = joins.join(*state.head, std::move(next), is_from_outside);
        Comparison comparison = compare_up_to_renaming(*state.head, next);
        state.changing.insert(comparison.changed.begin(), comparison.changed.end());
        if (comparison.is_equal) {
          joins.trace("fixed", next, spell_renaming(comparison, state.iterations));
          continue;
        }
      } else {
        for (Entry& entry : next.entries) entry.is_fixed = is_from_outside(entry);
        Log unused;
        Joiner(function_, settings_, names_, loop, unused).reduce(next);
      }
      joins.trace("head", next);
      state.head = std::move(next);
      has_changed = true;
    }
    return has_changed;
  }

  static std::string spell_renaming(const Comparison& comparison, uint32_t iterations) {
    std::string text;
    for (auto [new_name, old_name] : comparison.renaming) {
      if (new_name != old_name) text += fmt::format("l{} = l{}, ", new_name.index, old_name.index);
    }
    return text + "after " + so_many(iterations, "iteration");
  }

  void give_up(BlockId loop) {
    has_given_up_ = true;
    std::string names = separated(blocks_[loop].changing, ", ",
                                  [&](VariableId id) { return "`" + function_.variables[id].name + "`"; });
    uint32_t passes = settings_.max_iterations;
    Diagnostic error{Severity::error, Code::borrow_limit, span_of(loop),
                     fmt::format("the borrow checker gave up on this loop after {} pass{}\nthat does not "
                                 "mean that the program is wrong",
                                 passes, passes == 1 ? "" : "es")};
    if (!names.empty()) error.note(error.span, "still changing: " + names);
    error.hint("`--borrow-iterations=N` allows more");
    findings_.errors.emplace(error.span, std::move(error));
  }

  const mir::Function& code_;
  const llbc::Function& function_;
  const Settings& settings_;
  Findings& findings_;
  Flow flow_;
  Names names_;
  Table<BlockId, State> blocks_;
  std::vector<BlockId> outermost_;
  Log captures_;
  size_t shorten_above_ = long_environment;
  bool has_given_up_ = false;
};

Findings analyse(const mir::Function& function, const Settings& settings, Report* report = nullptr,
                 const Provenance* provenance = nullptr) try {
  Findings findings;
  Analysis analysis(function, settings, findings);
  analysis.run();
  if (report) analysis.add_to(*report, *provenance);
  return findings;
} catch (const InternalError& bug) {
  internal_error(fmt::format("{}, in `{}`", bug.what(), function.identity.name));
}

}  // namespace

void check(mir::Program& program, const Settings& settings, Diagnostics& diagnostics) {
  std::map<Span, Diagnostic> errors;  // A functor's body is checked at each application, and reported once.
  for (mir::Function& function : program.functions) {
    if (!function.borrows) continue;
    Findings findings = analyse(function, settings);
    errors.merge(findings.errors);
    for (mir::Block& block : function.blocks) {
      std::optional<FinalCall> call = final_call(block, *function.borrows);
      if (call && !findings.calls_lent_the_frame.contains(call->step)) make_tail_call(block, call->index);
    }
  }
  for (auto& [span, error] : errors) diagnostics.add(std::move(error));
}

Report find_merge_points(const mir::Program& program, const Settings& settings) {
  Report report;
  for (const mir::Function& function : program.functions) {
    if (function.borrows) analyse(function, settings, &report, &program.provenance);
  }
  return report;
}

}  // namespace miser::borrow
