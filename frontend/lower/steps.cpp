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

template <class Regions>
void StepWriter::pass(VariableId temporary, Regions& region, std::vector<llbc::Passed>& list,
                      bool is_capture) {
  const std::vector<llbc::Holding>& borrows = function_.variables[temporary].borrows;
  for (uint32_t index = 0; index < borrows.size(); ++index, ++region) {
    if (!borrows[index].is_frozen) list.push_back({temporary, llbc::RegionId(*region), index, is_capture});
  }
}

void StepWriter::enter(const core::Function& function) {
  function_.result = function.result;
  function_.regions = function.region_names;
  auto region = function.regions.begin();
  size_t first = function.capture_count + function.descriptor_count;
  step::Receive captures;
  Site addresses = here();
  for (size_t index = first; index < function.parameters.size() && !function.regions.empty(); ++index) {
    Span span = program_[function.parameters[index]].span;
    std::vector<llbc::Passed> borrows;
    for (VariableId temporary : temporaries_of(emit_.function.parameters()[index]))
      pass(temporary, region, borrows, index < first + function.lent_count);
    for (llbc::Passed borrow : borrows)
      function_.inputs.push_back(
          {add_variable({VariableKind::input, llbc::name_from_source(sources_, span), span}), borrow});
    if (borrows.empty() || !borrows.front().is_capture) continue;
    captures.results.push_back(borrows.front());
    addresses.indexes.push_back(emit_.function.parameters()[index]);
  }
  if (!captures.results.empty()) add(std::move(captures), addresses);
  result_regions_.assign(region, function.regions.end());
}

void StepWriter::leave(ValueId result) {
  if (function_.variables.empty()) return;
  step::Return step;
  auto region = result_regions_.begin();
  for (VariableId temporary : temporaries_of(result)) {
    if (region == result_regions_.end()) break;
    function_.variables[temporary].name = llbc::name_from_source(sources_, emit_.origin.span);
    pass(temporary, region, step.results);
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

VariableId StepWriter::add_temporary(TypeId borrow, bool as_shared) {
  return add_variable(
      {VariableKind::temporary, "", emit_.origin.span, llbc::borrows_in(borrow, types_, as_shared)});
}

StepWriter::Temporaries StepWriter::add_temporaries(TypeId type) {
  Temporaries temporaries;
  for (const llbc::Holding& held : llbc::borrows_in(type, types_)) {
    if (!held.is_nested) temporaries.push_back(add_temporary(held.type));
  }
  return temporaries;
}

VariableId StepWriter::declare(core::VariableId id) {
  if (auto known = variables_.find(id); known != variables_.end()) return known->second;
  const core::Variable& variable = program_[id];
  std::string name = variable.name.empty() ? llbc::name_from_source(sources_, variable.span) : variable.name;
  return variables_[id] = add_variable({VariableKind::scoped, name, variable.span,
                                        llbc::borrows_in(variable.type, types_), false, variable.is_capture});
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
  if (is_new) known->second = add_temporaries(emit_.type_of(value));
  return known->second;
}

StepWriter::Temporaries StepWriter::invent(TypeId type) {
  Temporaries borrows = add_temporaries(type);
  for (VariableId temporary : borrows) add(step::Invent{temporary});
  return borrows;
}

void StepWriter::note_constant(ValueId value) {
  if (program_.holds_borrow(emit_.type_of(value))) temporaries_[value] = invent(emit_.type_of(value));
}

// A later pass splits it into words. The constructors that are absent have invented borrows.
void StepWriter::note_block(ValueId whole, uint32_t tag, const Values& parts) {
  if (!program_.holds_borrow(emit_.type_of(whole))) return;
  Temporaries borrows;
  for (const llbc::Component& part : llbc::components_of(emit_.type_of(whole), types_))
    std::ranges::copy(part.tag == tag ? temporaries_of(parts[part.index]) : invent(part.type),
                      std::back_inserter(borrows));
  temporaries_[whole] = std::move(borrows);
}

// For the fields that `{ whole with ... }` keeps.
void StepWriter::note_field(ValueId part, ValueId whole, uint32_t index) {
  if (!temporaries_.contains(whole) || !llbc::has_regions(emit_.type_of(whole), types_) ||
      llbc::has_tag(emit_.type_of(whole), types_))
    return;
  auto next = temporaries_[whole].begin();
  for (const llbc::Component& field : llbc::components_of(emit_.type_of(whole), types_)) {
    auto count = std::ranges::count(llbc::borrows_in(field.type, types_), false, &llbc::Holding::is_nested);
    if (field.index == index) temporaries_[part] = {next, next + count};
    next += count;
  }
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
  core::VariableId root = program_.variable_of(place.root);
  const core::Variable& variable = program_[root];
  VariableId& id = variables_[root];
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

VariableId StepWriter::lend(const Site& site, TypeId borrow, bool as_shared) {
  VariableId temporary = add_temporary(borrow, as_shared);
  llbc::Variable& root = function_.variables[site.place.root];
  root.is_lent |= !goes_through(site.place, PathKind::target);
  if (function_.variables[temporary].borrows.front().is_mutable) {
    refuse_in_guard(site, "mutably borrow");
    auto is_shared_on_the_way = [&](const llbc::Holding& held) {
      return !held.is_mutable && held.path.size() < site.place.path.size() &&
             overlap({site.place.root, held.path}, site.place);
    };
    if (std::ranges::any_of(root.borrows, is_shared_on_the_way)) {
      reject(site.span,
             fmt::format("`{}` is behind a shared borrow, so it cannot be borrowed mutably",
                         llbc::to_string(site.place, function_)),
             "a `&mut` behind a `&` can be read, as in `!(!p)`, or lent as shared: `& !(!p)`");
    }
  }
  add(step::Lend{temporary, site.place}, site);
  return temporary;
}

StepWriter::Temporaries StepWriter::reborrow(const Site& site, TypeId type, bool as_shared) {
  Temporaries borrows;
  for (const llbc::Holding& held : llbc::borrows_in(type, types_)) {
    Site part = site;
    part.place.path.insert(part.place.path.end(), held.path.begin(), held.path.end());
    if (!held.is_nested) borrows.push_back(lend(part.then(PathKind::target), held.type, as_shared));
  }
  return borrows;
}

// Using a value copies an ordinary one, moves an owned one and reborrows a borrow, part by part. A use that
// `only_looks` moves nothing, and its borrows are shared.
StepWriter::Temporaries StepWriter::use(const Site& site, TypeId type, bool only_looks) {
  if (llbc::is_borrow(type, types_)) return reborrow(site, type, only_looks);
  Temporaries borrows;
  if (llbc::has_regions(type, types_)) {
    borrows = reborrow(site, type, only_looks);
  } else if (program_.holds_borrow(type)) {
    for (const llbc::Component& part : llbc::components_of(type, types_))
      std::ranges::copy(use(site.then(PathKind::part, part.name), part.type, only_looks),
                        std::back_inserter(borrows));
    return borrows;
  }
  if (only_looks || !program_.is_owned(type)) {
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
    case Kind::exchange: {  // Once the place is overwritten, what was taken does not depend on the way there.
      Temporaries taken = reborrow(site, type, false);
      add(step::Assign{site.place, invent(type)}, site);
      return taken;
    }
    case Kind::lend: site.written = emit_.origin.span; return {lend(site, type)};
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
  for (VariableId temporary : temporaries_of(value)) function_.variables[temporary].name = "the new value";
  add(step::Assign{site.place, temporaries_of(value), site.place.path.empty()}, site);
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
      borrows.push_back(lend(*site, type, take.only_looks));
    } else {
      std::ranges::copy(use(*site, type, take.only_looks), std::back_inserter(borrows));
    }
  }
  if (!variable.is_tracked) return;
  VariableId id = declare(take.variable);
  function_.variables[id].borrows = llbc::borrows_in(variable.type, types_, take.only_looks);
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

// The step's operands are the addresses of what is lent to functions that capture. Each such function starts
// with a `receive` of the same, which is how the oracle matches the two.
std::vector<llbc::Passed> StepWriter::call(const core::Transfer& transfer, const Values& arguments,
                                           bool is_in_tail_position) {
  step::Call step{.is_in_tail_position = is_in_tail_position};
  auto region = transfer.regions.begin();
  size_t first_capture = arguments.size() - transfer.lent_count;
  for (size_t index = 0; index < arguments.size(); ++index) {
    for (VariableId temporary : temporaries_of(arguments[index])) {
      const core::Expr& argument = program_[transfer.arguments[index]];
      const core::Variable& atom = program_[argument.as<core::Use>()->variable];
      function_.variables[temporary].name =
          atom.is_capture ? atom.name : llbc::name_from_source(sources_, argument.span);
      pass(temporary, region, step.arguments, index >= first_capture);
    }
  }
  for (VariableId temporary : add_temporaries(program_[transfer.call].type))
    pass(temporary, region, step.results);
  add(step, here({arguments.begin() + first_capture, arguments.end()}));
  return step.results;
}

void StepWriter::receive(ValueId result, std::vector<llbc::Passed> borrows) {
  Temporaries& held = temporaries_[result] = {};
  for (llbc::Passed borrow : borrows) {
    if (borrow.holding == 0) held.push_back(borrow.temporary);
  }
  if (!borrows.empty()) add(step::Receive{std::move(borrows)});
}

void StepWriter::diverge(TypeId result) {
  if (!function_.variables.empty() || program_.holds_borrow(result)) add(step::Diverge{});
}

}  // namespace miser::lower
