// The symbolic interpreter: what one step does to an environment.
//
// Nothing is ever refused for conflicting with a borrow. An access just ends the loans in its way, which
// leaves ⊥ in their borrows, and the error comes if one of those is used later.
#pragma once

#include <map>
#include <set>

#include "passes/borrow/environment.h"
#include "passes/borrow/pools.h"
#include "support/diagnostics.h"

namespace miser::borrow {

struct Findings {
  std::map<Span, Diagnostic> errors;      // The first at each location.
  std::set<StepId> calls_lent_the_frame;  // They are in tail position, but cannot be tail calls.
  std::set<Span> spoilt_parameters;       // Each is reported once,
  std::set<StepId> spoiling_steps;        // and what else those steps ended is not.
};

class Interpreter {
 public:
  Interpreter(const llbc::Function& function, Names& names, Findings& findings, Environment& environment,
              BlockId block)
      : function_(function),
        names_(names),
        findings_(findings),
        environment_(environment),
        block_(block),
        pools_(environment, names, block) {}

  void enter_function();
  void run(StepId step);
  void forget_all_but(const std::vector<VariableId>& live);  // Of those that hold borrows. `live` is sorted.

 private:
  enum class Mode : uint8_t { find, read, write, overwrite };

  // ---- Places ----
  struct Walk {
    Value* end;  // The place, or else the ⊥ that stands in the way.
    bool has_arrived;
    Items loans;             // On the way.
    LoanId through;          // The last shared borrow on the way, if there is one.
    bool is_pooled = false;  // There is a mutable one.
  };
  Walk walk(const llbc::Place& place);
  Walk access(const llbc::Place& place, Mode mode, bool enters_borrows = false);
  Value& variable(VariableId id);
  Value take(VariableId temporary);
  const llbc::Holding& holding(llbc::Passed borrow) const;
  Value& borrow_in_transit(llbc::Passed borrow);
  Value& kept_for(llbc::Passed parameter);

  // ---- Steps ----
  void lend(const llbc::step::Lend& lend);
  void assign(const llbc::step::Assign& assign);
  void store(const llbc::step::Assign& assign);
  void call(const llbc::step::Call& call);
  void leave(const llbc::step::Return& leave);
  void end_scope(Environment& environment, VariableId id);
  void end_all_scopes(Environment& environment);

  bool is_lent_the_frame(const llbc::step::Call& call);

  // ---- What the caller relies on ----
  struct Claim {  // That a borrow depends on nothing outside its region.
    llbc::Passed passed;
    Value borrow;
  };
  void check_claims(const std::vector<Claim>& claims);
  void check_stores();
  void check_kept_borrows();
  void report_escape(const Claim& claim, VariableId source, llbc::RegionId its_region);
  const llbc::Input& input_of(VariableId parameter) const;

  // ---- Errors ----
  void require_usable(VariableId id);
  void report(VariableId used, Cause cause);
  void refill(VariableId id);

  const llbc::Function& function_;
  Names& names_;
  Findings& findings_;
  Environment& environment_;
  BlockId block_;
  Pools pools_;
  StepId step_;
};

}  // namespace miser::borrow
