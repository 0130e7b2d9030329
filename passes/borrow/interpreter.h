// The symbolic interpreter: what one step does to an environment.
//
// Nothing is ever refused for conflicting with a borrow. An access just ends the loans in its way, which
// leaves ⊥ in their borrows, and the error comes if one of those is used later.
#pragma once

#include <map>
#include <set>

#include "passes/borrow/environment.h"
#include "support/diagnostics.h"

namespace miser::borrow {

struct Findings {
  std::map<Span, Diagnostic> errors;      // The first at each location.
  std::set<StepId> calls_lent_the_frame;  // They are in tail position, but cannot be tail calls.
};

class Interpreter {
 public:
  Interpreter(const llbc::Function& function, Names& names, Findings& findings, Environment& environment,
              BlockId block)
      : function_(function), names_(names), findings_(findings), environment_(environment), block_(block) {}

  void enter_function();
  void run(StepId step);
  void forget_all_but(const std::vector<VariableId>& live);  // Of those that hold borrows. `live` is sorted.

 private:
  enum class Mode : uint8_t { find, read, write, overwrite };

  // ---- Places ----
  struct Walk {
    Value* end;  // The place, or else the ⊥, `ML` or `SB` that stands in the way.
    bool has_arrived;
    Items loans;  // On the way.
  };
  Walk walk(const llbc::Place& place);
  Walk access(const llbc::Place& place, Mode mode);
  Value& variable(VariableId id);
  Value take(VariableId temporary);
  bool holds_mutable_borrow(VariableId temporary) const;

  // ---- Steps ----
  void lend(const llbc::step::Lend& lend);
  void assign(const llbc::step::Assign& assign);
  void call(const llbc::step::Call& call);
  void leave(const llbc::step::Return& leave);
  void end_scope(Environment& environment, VariableId id);
  void end_all_scopes(Environment& environment);
  void check_region(llbc::RegionId region, const std::vector<llbc::Passed>& results);
  bool is_lent_the_frame(const llbc::step::Call& call);
  Value invented_borrow(bool is_mutable);

  // ---- Errors ----
  void require_usable(VariableId id);
  void report(VariableId used, Cause cause);
  void refill(VariableId id);

  const llbc::Function& function_;
  Names& names_;
  Findings& findings_;
  Environment& environment_;
  BlockId block_;
  StepId step_;
};

}  // namespace miser::borrow
