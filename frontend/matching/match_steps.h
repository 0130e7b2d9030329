// What one match does to the places that it inspects, for the borrow checker. A test reads the part that it
// looks at. Only the chosen case's variables move, copy or borrow parts, and only once its guard has held:
// the guard itself sees copies and shared borrows. A match that inspects no place has no steps.
#pragma once

#include <map>
#include <unordered_map>

#include "frontend/matching/decision_tree.h"
#include "ir/core/builder.h"

namespace miser::matching {

class MatchSteps {
 public:
  using Captures = std::vector<Capture>;
  using GuardVariables = std::unordered_map<core::VariableId, core::VariableId>;  // For each of the arm's.

  MatchSteps(core::Builder& build, const core::Match& match, const DecisionTree& tree);

  core::Bindings choices;  // These must come before the whole match.

  void read(PartId part, core::Bindings& code);
  void take(Captures captures, core::Bindings& code, const GuardVariables* guards = nullptr);

  void open_either(const node::Either& either);
  void add_alternative(const Captures& captures, core::Bindings& code);
  void close_either() { open_choices_.pop_back(); }

  bool watches(const Captures& captures) const;  // Whether a guard that sees these needs steps.
  core::ExprId guard(core::ExprId condition, const Captures& captures, const GuardVariables& own);

 private:
  // An or-pattern. Each alternative binds from other places, so a variable remembers which one fitted.
  struct Choice {
    core::VariableId chosen;
    std::vector<Captures> alternatives;
  };

  std::optional<core::Place> place_of(PartId part);
  bool is_address(PartId part) const;

  core::Builder& build_;
  const std::vector<core::Match::Subject>& subjects_;
  const DecisionTree& tree_;
  std::vector<core::Place> places_;  // Of the subjects that have one.
  std::vector<Choice> all_choices_;
  std::vector<size_t> open_choices_;
  std::map<PartId, size_t> choice_of_;  // For each joined part.
};

}  // namespace miser::matching
