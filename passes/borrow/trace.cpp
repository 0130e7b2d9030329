#include "passes/borrow/trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/edit.h"
#include "passes/borrow/joiner.h"
#include "passes/borrow/pools.h"
#include "passes/borrow/print.h"
#include "support/text.h"

namespace miser::borrow {
namespace {

using Words = std::vector<std::string>;

// The variables that keep or carry a borrow from the entry. None unless it is a pool.
Words users_of_pool(const Entry& entry, const Environment& environment, const llbc::Function& function) {
  auto lends = [&](LoanId loan) { return entry.lends(loan); };
  Words users;
  bool is_pool = false;
  for (const auto& [variable, value] : environment.variables) {
    is_pool |= std::ranges::any_of(pooled_in(value), lends);
    if (std::ranges::any_of(items_in(value), lends, &Item::loan))
      users.push_back(name_of(variable, function));
  }
  return is_pool ? users : Words();
}

// Follows each of the variable's borrows up to a variable that has its loan.
Words lenders_of(VariableId borrower, const Environment& environment, const llbc::Function& function) {
  std::set<LoanId> loans = borrowed_by(items_in(environment.variables.at(borrower)), environment);
  auto lends = [&](Item item) { return item.is_loan && loans.contains(item.loan); };
  Words lenders;
  for (const auto& [variable, value] : environment.variables) {
    const std::string& name = function.variables[variable].name;
    if (variable != borrower && std::ranges::any_of(items_in(value), lends) &&
        std::ranges::count(lenders, name) == 0)
      lenders.push_back(name);
  }
  return lenders;
}

std::vector<Holder> holders_of(const Environment& environment, const llbc::Function& function) {
  using enum Holder::Kind;
  std::vector<Holder> holders;
  for (const auto& [id, value] : environment.variables) {
    Holder& holder = holders.emplace_back(Holder{variable, name_of(id, function), to_string(value)});
    auto input = std::ranges::find(function.inputs, id, &llbc::Input::lender);
    if (input == function.inputs.end()) {
      holder.variables = lenders_of(id, environment, function);
    } else {
      holder.kind = input->borrow.is_capture ? captured : caller;
      holder.variables = {function.variables[id].name};
    }
  }
  for (const Entry& entry : environment.entries) {
    if (!entry.is_abstraction) {
      holders.push_back({anonymous, "_", to_string(entry.value)});
      continue;
    }
    Words users = users_of_pool(entry, environment, function);
    holders.push_back(
        {users.empty() ? abstraction : pool, fmt::format("A{}", entry.id), to_string(entry.items), users});
  }
  return holders;
}

}  // namespace

// The last thing that the path does names it. One that does nothing is named by the test that chose it.
Side side_of(BlockId from, BlockId to, const mir::Function& code, const Cfg& cfg) {
  auto is_written = [&](const mir::Instr& instr) {
    const auto* step = instr.as<mir::BorrowStep>();
    bool is_bookkeeping = step != nullptr && llbc::place_of(code.borrows->steps[step->step]) == nullptr;
    return !is_bookkeeping && !instr.is<Jump>() && !instr.is<mir::Literal>() && instr.origin.span.file;
  };
  for (;; to = std::exchange(from, cfg.predecessors[from].front())) {
    const mir::Block& block = code.blocks[from];
    Span last = block.terminator().origin.span;
    if (is_landing(code.blocks[to])) return {"the exception", last};
    if (block.terminator().is<Branch>() && cfg.successors[from].size() == 2)
      return {cfg.successors[from].front() == to ? "the true side of the test" : "the false side of the test",
              last};
    auto written = std::find_if(block.instrs.rbegin(), block.instrs.rend(), is_written);
    if (written != block.instrs.rend()) return {"the path", written->origin.span};
    if (cfg.predecessors[from].size() != 1) return {"the path", last};
  }
}

std::vector<std::string> to_lines(const std::vector<TracedStep>& trace) {
  std::vector<std::string> lines;
  for (const TracedStep& step : trace) lines.push_back(fmt::format("{:10} {}", step.label, step.text));
  return lines;
}

std::string describe_captures(const llbc::Function& function) {
  Words captures;
  for (const llbc::Input& input : function.inputs) {
    if (!input.borrow.is_capture || input.borrow.holding > 0) continue;
    bool is_mutable = function.variables[input.borrow.temporary].borrows.front().is_mutable;
    captures.push_back((is_mutable ? "&mut " : "&") + function.variables[input.lender].name);
  }
  return separated(captures, ", ");
}

void Joiner::turn_to(Marker side, const Environment& before) {
  if (!settings_.traces) return;
  side_ = side;
  shown_.clear();
  for (const Holder& holder : holders_of(before, function_)) shown_.insert(holder.name + holder.value);
}

void Joiner::trace(std::string_view label, const Environment& environment, std::string text) {
  if (!settings_.traces) return;
  if (text.empty()) text = to_string(environment, function_);
  TracedStep step{label,         std::move(text), sides_.first,
                  sides_.second, side_,           holders_of(environment, function_)};
  std::set<std::string> before = std::exchange(shown_, {});
  for (Holder& holder : step.environment) {
    holder.is_changed = !before.contains(holder.name + holder.value);
    shown_.insert(holder.name + holder.value);
  }
  log_.trace.push_back(step);
  if (label != "head" && label != "collapse") return;

  Words pools;
  for (Holder& holder : step.environment) {
    holder.is_changed = holder.kind == Holder::Kind::pool;
    if (holder.is_changed) pools.push_back(holder.name + " of " + separated(holder.variables, ", "));
  }
  step.label = "pools";
  step.text = separated(pools, "; ");
  if (!pools.empty()) log_.trace.push_back(std::move(step));
}

}  // namespace miser::borrow
