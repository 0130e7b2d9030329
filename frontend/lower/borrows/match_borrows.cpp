#include "frontend/lower/borrows/match_borrows.h"

#include <fmt/core.h>

#include <algorithm>

namespace miser::lower {

using llbc::Projection;
using matching::Capture;
using matching::Part;
using matching::PartId;
using matching::root_part;

void MatchBorrows::start(const matching::DecisionTree& tree, ValueId subject, const Values& items) {
  auto find = [&](ValueId value) -> std::optional<Site> {
    if (auto known = borrows_.inspected_.extract(value)) return known.mapped();
    if (!value || !borrows_.is_restricted(code_.type_of(value))) return std::nullopt;
    return borrows_.hide(value, builder_.origin.span);  // A parameter.
  };
  tree_ = &tree;
  choice_of_.clear();
  is_tracked_ = bool(subject_ = find(subject));
  items_.clear();
  for (ValueId item : items) is_tracked_ |= bool(items_.emplace_back(find(item)));
}

// ---- Parts ----

// Under a borrow, a part's value is its address.
bool MatchBorrows::is_address(PartId id) const {
  const Part& part = tree_->parts[id];
  return part.parent && tree_->parts[part.parent].kind == Part::Kind::target;
}

std::optional<MatchBorrows::Site> MatchBorrows::site_of(PartId id) {
  const Part& part = tree_->parts[id];
  if (!is_tracked_) return std::nullopt;
  if (id == root_part) return subject_;
  if (part.parent == root_part && !items_.empty()) return items_[part.index];
  std::optional<Site> parent = site_of(part.parent);
  if (!parent) return std::nullopt;

  if (part.kind == Part::Kind::target)
    return is_address(part.parent) ? *parent : parent->then(Projection::Kind::target);
  if (part.kind == Part::Kind::element) {
    parent->indexes.push_back(code_.integer(part.index));
    return parent->then(Projection::Kind::element);
  }
  return parent->then(Projection::Kind::part, part.record ? std::string(part.record->fields[part.index]->name)
                                              : part.constructor
                                                  ? fmt::format("{}.{}", part.constructor->name, part.index)
                                                  : std::to_string(part.index));
}

void MatchBorrows::test(PartId part) {
  if (std::optional<Site> site = site_of(part)) borrows_.emit(llbc::step::Read{site->place}, *site);
}

// ---- Or-patterns ----

void MatchBorrows::open_either(const matching::node::Either& either) {
  open_choices_.push_back(choices_.size());
  Choice& choice = choices_.emplace_back();
  if (!is_tracked_ || either.joined.empty()) return;
  choice.chosen = builder_.function.slots.add({.type = int_type});
  for (const Capture& joined : either.joined) choice_of_[joined.part] = open_choices_.back();
}

void MatchBorrows::add_alternative(const Captures& captures) {
  Choice& choice = choices_[open_choices_.back()];
  if (choice.chosen)
    builder_.effect(mir::WriteSlot{choice.chosen}, {code_.integer(int64_t(choice.alternatives.size()))});
  choice.alternatives.push_back(captures);
}

void MatchBorrows::bind(const Choice& choice, bool is_for_guard) {
  BlockId after = builder_.function.add_block();
  ValueId chosen = builder_.value(mir::ReadSlot{choice.chosen}, {}, int_type);
  for (size_t index = 0; index < choice.alternatives.size(); ++index) {
    BlockId next = builder_.function.add_block();
    if (index + 1 < choice.alternatives.size()) {
      code_.leave_if(code_.primitive(mir::Operator::ne, {chosen, code_.integer(int64_t(index))}, bool_type),
                     next);
    }
    bind(choice.alternatives[index], is_for_guard);
    builder_.jump(after);
    builder_.block = next;
  }
  builder_.block = after;
}

// ---- Variables ----

void MatchBorrows::bind(Captures captures, bool is_for_guard) {
  std::stable_sort(captures.begin(), captures.end(),
                   [](const Capture& a, const Capture& b) { return a.variable->span < b.variable->span; });
  std::set<size_t> bound_choices;
  for (const Capture& capture : captures) {
    auto choice = choice_of_.find(capture.part);
    if (choice == choice_of_.end()) {
      bind(capture, is_for_guard);
    } else if (bound_choices.insert(choice->second).second) {
      bind(choices_[choice->second], is_for_guard);
    }
  }
}

void MatchBorrows::bind(const Capture& capture, bool is_for_guard) {
  const typing::Value& variable = *capture.variable;
  TypeId type = code_.types_.lower(variable.type, code_.frame_);
  BorrowLowering::Temporaries borrows;
  auto take = [&](std::optional<Site> site, TypeId part) {
    if (!site) return;
    site->written = variable.span;
    if (is_address(capture.part)) {
      return borrows.push_back(
          borrows_.lend(*site, !is_for_guard && llbc::borrows_in(part, borrows_.types_).front().is_mutable));
    }
    for (llbc::VariableId temporary : borrows_.use(*site, part, is_for_guard)) borrows.push_back(temporary);
  };
  take(site_of(capture.part), type);
  for (size_t index = 0; capture.part == root_part && index < items_.size(); ++index)
    take(items_[index], borrows_.types_[type].arguments[index]);
  if (!borrows_.is_tracked(variable, type)) return;

  llbc::VariableId& id = (is_for_guard ? guard_variables_ : variables_)[&variable];
  if (!id) id = borrows_.declare(variable, type);
  for (llbc::Holding& held : borrows_.function_.variables[id].borrows) held.is_mutable &= !is_for_guard;
  borrows_.variables_[{&variable, code_.frame_}] = id;
  borrows_.initialise(id, std::move(borrows));
}

// ---- Guards ----

void MatchBorrows::bind_for_guard(const Captures& captures) {
  guard_variables_.clear();
  guard_scope_ = borrows_.scope_mark();
  bind(captures, true);
}

void MatchBorrows::guard(const Expr& guard, const Captures& captures, BlockId failure) {
  std::vector<llbc::Place> outer = borrows_.guarded_;
  if (subject_) borrows_.guarded_.push_back(subject_->place);
  for (const std::optional<Site>& item : items_) {
    if (item) borrows_.guarded_.push_back(item->place);
  }
  for (auto [variable, id] : guard_variables_) borrows_.guarded_.push_back({id});
  BlockId holds = builder_.function.add_block();
  BlockId fails = builder_.function.add_block();
  code_.branch(guard, holds, fails);
  borrows_.guarded_ = std::move(outer);

  builder_.block = fails;
  borrows_.end_scopes(guard_scope_);
  builder_.jump(failure);
  builder_.block = holds;
  borrows_.end_scopes(guard_scope_);
  bind(captures);
}

}  // namespace miser::lower
