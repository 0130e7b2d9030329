// What one match does to the places that it inspects, for the borrow checker. A test reads the part that it
// looks at. Only the chosen case's variables move, copy or borrow parts, and only once its guard has held:
// the guard itself sees copies and shared borrows. A match that inspects no place has no steps.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "frontend/matching/decision_tree.h"
#include "ir/core/builder.h"

namespace miser::matching {

class MatchSteps {
 public:
  using GuardVariables = std::unordered_map<core::VariableId, core::VariableId>;  // For each of the arm's.

  MatchSteps(core::Builder& build, const core::Match& match, const DecisionTree& tree)
      : build_(build), subjects_(match.subjects), tree_(tree) {
    for (const core::Match::Subject& subject : subjects_) {
      if (subject.place) places_.push_back(*subject.place);
    }
  }

  core::Bindings choices;  // These must come before the whole match.

  void read(PartId part, core::Bindings& code) {
    if (std::optional<core::Place> place = place_of(part))
      build_.run(code,
                 build_.add(core::Access{core::Access::Kind::read, *place, build_.unit()}, core::unit_type));
  }

  // In the order of the source.
  void take(Captures captures, core::Bindings& code, const GuardVariables* guards = nullptr) {
    if (places_.empty()) return;
    std::ranges::stable_sort(captures, {},
                             [&](const Capture& each) { return build_.program[each.variable].span; });
    std::set<size_t> taken_choices;
    for (auto [variable, part] : captures) {
      auto found = choice_of_.find(part);
      if (found == choice_of_.end()) {
        core::Take step{guards ? guards->at(variable) : variable, {}, is_address(part), guards != nullptr};
        for (size_t index = 0; part == root_part && index < subjects_.size(); ++index)
          step.places.push_back(subjects_[index].place);
        if (part != root_part) step.places = {place_of(part)};
        build_.run(code, build_.add(std::move(step), core::unit_type));
      } else if (taken_choices.insert(found->second).second) {
        const Choice& choice = all_choices_[found->second];
        auto count = uint32_t(choice.alternatives.size());
        core::Switch fitted{build_.use(choice.chosen), {core::Test::Kind::variant, count}};
        for (uint32_t index = 0; index < count; ++index) {
          core::Bindings steps;
          take(choice.alternatives[index], steps, guards);
          fitted.cases.push_back({{{.number = index}}, build_.let(std::move(steps), build_.unit())});
        }
        build_.run(code, build_.add(std::move(fitted), core::unit_type));
      }
    }
  }

  void open_either(const node::Either& either) {
    open_choices_.push_back(all_choices_.size());
    Choice& choice = all_choices_.emplace_back();
    if (places_.empty() || either.joined.empty()) return;
    choices.push_back({choice.chosen = build_.mutable_temporary(core::int_type)});
    for (const Capture& joined : either.joined) choice_of_[joined.part] = open_choices_.back();
  }

  void add_alternative(const Captures& captures, core::Bindings& code) {
    Choice& choice = all_choices_[open_choices_.back()];
    if (!choice.chosen) return;
    build_.run(code, build_.assign(choice.chosen, build_.integer(std::ssize(choice.alternatives))));
    choice.alternatives.push_back(captures);
  }

  void close_either() { open_choices_.pop_back(); }

  // Whether a guard that sees these needs steps.
  bool watches(const Captures& captures) const {
    auto is_tracked = [&](const Capture& capture) { return build_.program[capture.variable].is_tracked; };
    return !places_.empty() || std::ranges::any_of(captures, is_tracked);
  }

  core::ExprId guard(core::ExprId condition, const Captures& captures, const GuardVariables& own) {
    if (!watches(captures)) return condition;
    core::Guard guard{places_, {}, condition};
    for (const Capture& capture : captures) guard.variables.push_back(own.at(capture.variable));
    return build_.add(std::move(guard), core::bool_type);
  }

 private:
  // An or-pattern. Each alternative binds from other places, so a variable remembers which one fitted.
  struct Choice {
    core::VariableId chosen;
    std::vector<Captures> alternatives;
  };

  std::optional<core::Place> place_of(PartId id) {
    using Step = llbc::Projection::Kind;
    const Part& part = tree_.parts[id];
    if (places_.empty()) return std::nullopt;
    if (id == root_part) return subjects_.size() == 1 ? subjects_.front().place : std::nullopt;
    if (part.parent == root_part && subjects_.size() > 1) return subjects_[part.projection->index].place;
    std::optional<core::Place> place = place_of(part.parent);
    if (!place) return std::nullopt;
    if (part.is(core::Projection::Kind::element)) {
      place->path.push_back({Step::element, "[]"});
      place->indexes.push_back(build_.integer(part.projection->index));
    } else if (!part.is(core::Projection::Kind::target)) {
      place->path.push_back({Step::part, part.projection->name});
    } else if (!is_address(part.parent)) {
      place->path.push_back({Step::target});
    }
    return place;
  }

  // Under a borrow, a part's value is its address.
  bool is_address(PartId id) const {
    PartId parent = tree_.parts[id].parent;
    return parent && tree_.parts[parent].is(core::Projection::Kind::target) &&
           !tree_.parts[id].is(core::Projection::Kind::target);
  }

  core::Builder& build_;
  const std::vector<core::Match::Subject>& subjects_;
  const DecisionTree& tree_;
  std::vector<core::Place> places_;  // Of the subjects that have one.
  std::vector<Choice> all_choices_;
  std::vector<size_t> open_choices_;
  std::map<PartId, size_t> choice_of_;  // For each joined part.
};

}  // namespace miser::matching
