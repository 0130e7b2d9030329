// The steps of one `match`. A test reads the part that it looks at. Only the chosen case's variables move,
// copy or borrow parts, and only once its guard has held: the guard itself sees copies and shared borrows.
#pragma once

#include <map>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/matching/decision_tree.h"

namespace miser::lower {

class MatchBorrows {
 public:
  using Captures = std::vector<matching::Capture>;

  explicit MatchBorrows(BorrowLowering& borrows)
      : borrows_(borrows), code_(borrows.code_), builder_(borrows.builder_) {}

  // `items` stand for the subject if it is a tuple that was not built.
  void start(const matching::DecisionTree& tree, ValueId subject, const Values& items);
  void test(matching::PartId part);

  void open_either(const matching::node::Either& either);
  void add_alternative(const Captures& captures);
  void close_either() { open_choices_.pop_back(); }

  void bind(const Captures& captures) { bind(captures, false); }
  void bind_for_guard(const Captures& captures);
  // Lowers the guard, and goes on where it has held, with the variables bound.
  void guard(const Expr& guard, const Captures& captures, BlockId failure);

 private:
  using Site = BorrowLowering::Site;
  using Variables = std::map<const typing::Value*, llbc::VariableId>;

  // An or-pattern. Each alternative binds from other places, so a slot remembers which one fitted.
  struct Choice {
    SlotId chosen;
    std::vector<Captures> alternatives;
  };

  std::optional<Site> site_of(matching::PartId part);
  bool is_address(matching::PartId part) const;
  void bind(Captures captures, bool is_for_guard);
  void bind(const Choice& choice, bool is_for_guard);
  void bind(const matching::Capture& capture, bool is_for_guard);

  BorrowLowering& borrows_;
  FunctionLowering& code_;
  Builder<mir::Function>& builder_;
  const matching::DecisionTree* tree_ = nullptr;
  std::optional<Site> subject_;
  std::vector<std::optional<Site>> items_;
  bool is_tracked_ = false;

  std::vector<Choice> choices_;
  std::vector<size_t> open_choices_;
  std::map<matching::PartId, size_t> choice_of_;  // For each joined part.
  Variables variables_;
  Variables guard_variables_;
  llbc::VariableId guard_scope_;
};

}  // namespace miser::lower
