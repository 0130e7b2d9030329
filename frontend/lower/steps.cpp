#include "frontend/lower/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace miser::lower {

namespace step = llbc::step;
using llbc::VariableId;
using PathKind = llbc::Projection::Kind;
using VariableKind = llbc::Variable::Kind;

namespace {

bool overlap(const llbc::Place& a, const llbc::Place& b) {
  size_t common = std::min(a.path.size(), b.path.size());
  return a.root == b.root && std::equal(a.path.begin(), a.path.begin() + ptrdiff_t(common), b.path.begin());
}

bool goes_through(const llbc::Place& place, PathKind kind) {
  return std::ranges::count(place.path, kind, &llbc::Projection::kind) > 0;
}

}  // namespace

StepWriter::Site StepWriter::Site::then(PathKind kind, std::string name) const {
  Site inner = *this;
  inner.place.path.push_back({kind, std::move(name)});
  return inner;
}

llbc::StepId StepWriter::add(llbc::Step::Op op) {
  return add(std::move(op), {.span = emit_.origin.span, .written = emit_.origin.span});
}

llbc::StepId StepWriter::add(llbc::Step::Op op, const Site& site) {
  if (!program_.has_borrows) return {};
  llbc::StepId id = function_.steps.add({std::move(op), site.span, site.written});
  emit_.effect(mir::BorrowStep{id}, site.indexes);
  return id;
}

void StepWriter::reject(Span span, std::string message, std::string hint) {
  if (rejected_.insert(span).second)
    diagnostics_.error(Code::borrow_type, span, std::move(message)).hint(std::move(hint));
}

// ---- The function ----

void StepWriter::enter(const core::Function& function) {
  function_.result = function.result;
  function_.regions = function.region_names;
  auto region = function.regions.begin();
  for (size_t index = function.capture_count; index < function.parameters.size() && !function.regions.empty();
       ++index) {
    Span span = program_[function.parameters[index]].span;
    for (VariableId temporary : temporaries_of(emit_.function.parameters()[index]))
      function_.inputs.push_back(
          {add_variable({VariableKind::input, llbc::name_from_source(sources_, span), span}),
           {temporary, *region++}});
  }
  result_regions_.assign(region, function.regions.end());
}

void StepWriter::leave(ValueId result) {
  if (function_.variables.empty()) return;
  step::Return step;
  const Temporaries& borrows = temporaries_of(result);
  for (size_t index = 0; index < std::min(borrows.size(), result_regions_.size()); ++index) {
    function_.variables[borrows[index]].name = llbc::name_from_source(sources_, emit_.origin.span);
    step.results.push_back({borrows[index], result_regions_[index]});
  }
  add(std::move(step));
}

// A function that turned out to have no borrow and no owned value keeps no steps.
void StepWriter::finish() {
  if (!program_.has_borrows) return;
  mir::Function& code = emit_.function;
  std::set<TypeId> types(code.types.begin(), code.types.end());
  if (program_.holds_borrow(function_.result) ||
      std::ranges::any_of(types, [&](TypeId type) { return program_.is_restricted(type); })) {
    code.borrows = std::make_shared<llbc::Function>(std::move(function_));
    return;
  }
  for (mir::Block& block : code.blocks)
    std::erase_if(block.instrs, [](const mir::Instr& instr) { return instr.is<mir::BorrowStep>(); });
}

// ---- Variables and scopes ----

VariableId StepWriter::add_variable(llbc::Variable variable) {
  if (variable.kind == VariableKind::scoped) last_scoped_ = scope_mark();
  blocks_before_.push_back(emit_.function.blocks.size());
  return function_.variables.add(std::move(variable));
}

VariableId StepWriter::add_temporary(bool is_mutable) {
  return add_variable({VariableKind::temporary, "", emit_.origin.span, {{{}, is_mutable}}});
}

VariableId StepWriter::declare(core::VariableId id) {
  if (auto known = variables_.find(id); known != variables_.end()) return known->second;
  const core::Variable& variable = program_[id];
  std::string name = variable.name.empty() ? llbc::name_from_source(sources_, variable.span) : variable.name;
  return variables_[id] = add_variable(
             {VariableKind::scoped, name, variable.span, llbc::borrows_in(variable.type, types_)});
}

void StepWriter::bind(core::VariableId variable, ValueId value) {
  if (program_[variable].is_tracked && !variables_.contains(variable))
    add(step::Assign{{declare(variable)}, temporaries_of(value)});
}

void StepWriter::end_scopes(VariableId mark) {
  if (last_scoped_ && last_scoped_ >= mark) add(step::EndScopes{mark, scope_mark()});
}

// Lowering makes the block that some code leaves to before it lowers that code.
void StepWriter::end_scopes_since(BlockId target) {
  end_scopes(
      VariableId(std::ranges::upper_bound(blocks_before_, size_t(target.index)) - blocks_before_.begin()));
}

// ---- Values that hold borrows ----

// A join's parameter gets its own on the first jump to it.
const StepWriter::Temporaries& StepWriter::temporaries_of(ValueId value) {
  auto [known, is_new] = temporaries_.try_emplace(value);
  if (is_new) {
    for (const llbc::Holding& held : llbc::borrows_in(emit_.type_of(value), types_))
      known->second.push_back(add_temporary(held.is_mutable));
  }
  return known->second;
}

void StepWriter::note_constant(ValueId value) {
  if (!program_.holds_borrow(emit_.type_of(value))) return;
  for (VariableId temporary : temporaries_of(value)) add(step::Invent{temporary});
}

// A tuple or an option. A later pass splits it into words.
void StepWriter::note_block(ValueId whole, const Values& parts) {
  if (!program_.holds_borrow(emit_.type_of(whole))) return;
  Temporaries borrows;
  for (ValueId part : parts) std::ranges::copy(temporaries_of(part), std::back_inserter(borrows));
  temporaries_[whole] = std::move(borrows);
}

void StepWriter::pass_to(BlockId join, ValueId value) {
  if (!program_.has_borrows) return;
  const Temporaries& given = temporaries_of(value);
  const Temporaries& taken = temporaries_of(emit_.function.blocks[join].parameters.front());
  for (size_t index = 0; index < std::min(given.size(), taken.size()); ++index)
    add(step::Assign{{taken[index]}, {given[index]}});
}

// Two uses of a variable are one word, but two borrows.
ValueId StepWriter::holding(ValueId value, TypeId type, Temporaries temporaries) {
  if (temporaries.empty()) return value;
  value = emit_.renamed(value, type);
  temporaries_[value] = std::move(temporaries);
  return value;
}

// ---- Places ----

StepWriter::Site StepWriter::site_of(const core::Place& place, Values indexes) {
  const core::Expr& root = program_[place.root];
  const core::Variable& variable = program_[root.as<core::Use>()->variable];
  VariableId& id = variables_[root.as<core::Use>()->variable];
  if (!id && program_.is_restricted(root.type)) {
    reject(root.span,
           fmt::format("a closure or a `lazy` cannot use `{}`, which {}", variable.name,
                       program_.holds_borrow(root.type) ? "holds a borrow" : "is owned"),
           "it could run after this frame has gone, or more than once: pass the value as a parameter, or use "
           "a loop");
  }
  if (!id) id = add_variable({VariableKind::free, variable.name, variable.span});
  return {{id, place.path}, std::move(indexes), place.span, place.span};
}

void StepWriter::refuse_in_guard(const Site& site, std::string_view action) {
  for (const std::vector<llbc::Place>& places : guarded_) {
    if (std::ranges::none_of(places,
                             [&](const llbc::Place& guarded) { return overlap(guarded, site.place); }))
      continue;
    reject(site.span,
           fmt::format("a guard cannot {} `{}`, which is being matched", action,
                       llbc::to_string(site.place, function_)),
           "if the guard fails, the next case must see the same value");
  }
}

VariableId StepWriter::lend(const Site& site, bool is_mutable) {
  if (is_mutable) refuse_in_guard(site, "mutably borrow");
  VariableId temporary = add_temporary(is_mutable);
  add(step::Lend{temporary, site.place}, site);
  return temporary;
}

// Using a value copies an ordinary one, moves an owned one and reborrows a borrow, part by part. A use that
// `only_looks` moves nothing, and its borrows are shared.
StepWriter::Temporaries StepWriter::use(const Site& site, TypeId type, bool only_looks) {
  if (llbc::is_borrow(type, types_))
    return {
        lend(site.then(PathKind::target), !only_looks && llbc::borrows_in(type, types_).front().is_mutable)};
  Temporaries borrows;
  if (program_.holds_borrow(type)) {
    const mir::Type& whole = types_[type];
    for (size_t index = 0; index < whole.arguments.size(); ++index) {
      Site part =
          site.then(PathKind::part, whole.kind == mir::Type::Kind::tuple ? std::to_string(index) : "Some.0");
      std::ranges::copy(use(part, whole.arguments[index], only_looks), std::back_inserter(borrows));
    }
  } else if (only_looks || !llbc::is_owned(type, types_)) {
    add(step::Read{site.place}, site);
  } else {
    bool is_borrowed = goes_through(site.place, PathKind::target);
    if (is_borrowed || goes_through(site.place, PathKind::element)) {
      reject(site.written,
             fmt::format("this would move an owned value out of `{}`, {}",
                         llbc::to_string(site.place, function_),
                         is_borrowed ? "which is only borrowed" : "and leave a hole in an array"),
             "borrow it, or put another value in its place with `Borrow.replace`");
    }
    refuse_in_guard(site, "move");
    add(step::Move{site.place}, site);
  }
  return borrows;
}

StepWriter::Temporaries StepWriter::access(core::Access::Kind kind, Site site, TypeId type) {
  using Kind = core::Access::Kind;
  switch (kind) {
    case Kind::use: return use(site, type, false);
    case Kind::lend:
      site.written = emit_.origin.span;
      return {lend(site, llbc::borrows_in(type, types_).front().is_mutable)};
    case Kind::reach: add(step::Reach{site.place}, site); break;
    case Kind::read: add(step::Read{site.place}, site); break;
    case Kind::write:
      refuse_in_guard(site, "write to");
      add(step::Assign{site.place}, site);
      break;
    case Kind::reassign: break;
  }
  return {};
}

void StepWriter::reassign(const Site& site, ValueId value) {
  refuse_in_guard(site, "write to");
  add(step::Assign{site.place, temporaries_of(value), true});
}

// ---- Matches ----

void StepWriter::take(const core::Take& take, std::vector<std::optional<Site>> sites) {
  const core::Variable& variable = program_[take.variable];
  Temporaries borrows;
  for (size_t index = 0; index < sites.size(); ++index) {
    std::optional<Site>& site = sites[index];
    if (!site) continue;
    site->written = variable.span;
    TypeId type = sites.size() > 1 ? types_[variable.type].arguments[index] : variable.type;
    if (take.lends) {
      borrows.push_back(lend(*site, !take.only_looks && llbc::borrows_in(type, types_).front().is_mutable));
    } else {
      std::ranges::copy(use(*site, type, take.only_looks), std::back_inserter(borrows));
    }
  }
  if (!variable.is_tracked) return;
  VariableId id = declare(take.variable);
  for (llbc::Holding& held : function_.variables[id].borrows) held.is_mutable &= !take.only_looks;
  add(step::Assign{{id}, std::move(borrows)});
}

VariableId StepWriter::open_guard(const core::Guard& guard) {
  VariableId mark = scope_mark();
  std::vector<llbc::Place> places;
  for (const core::Place& place : guard.places) places.push_back(site_of(place, {}).place);
  for (core::VariableId variable : guard.variables) {
    if (!variables_.contains(variable)) continue;
    places.push_back({variables_.at(variable)});
    mark = std::min(mark, places.back().root);
  }
  guarded_.push_back(std::move(places));
  return mark;
}

// ---- Calls ----

std::vector<llbc::Passed> StepWriter::call(const core::Transfer& transfer, const Values& arguments,
                                           bool is_in_tail_position) {
  step::Call step{.is_in_tail_position = is_in_tail_position};
  auto region = transfer.regions.begin();
  for (size_t index = 0; index < arguments.size(); ++index) {
    for (VariableId temporary : temporaries_of(arguments[index])) {
      function_.variables[temporary].name =
          llbc::name_from_source(sources_, program_[transfer.arguments[index]].span);
      step.arguments.push_back({temporary, llbc::RegionId(*region++)});
    }
  }
  for (const llbc::Holding& held : llbc::borrows_in(program_[transfer.call].type, types_))
    step.results.push_back({add_temporary(held.is_mutable), llbc::RegionId(*region++)});
  add(step);
  return step.results;
}

void StepWriter::receive(ValueId result, std::vector<llbc::Passed> borrows) {
  Temporaries& held = temporaries_[result] = {};
  for (llbc::Passed borrow : borrows) held.push_back(borrow.temporary);
  if (!borrows.empty()) add(step::Receive{std::move(borrows)});
}

void StepWriter::diverge(TypeId result) {
  if (!function_.variables.empty() || program_.holds_borrow(result)) add(step::Diverge{});
}

}  // namespace miser::lower
