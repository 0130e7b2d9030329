// Writes the steps of ir/llbc.h beside the real code of one function, for the borrow checker. It keeps the
// tracked variables, their scopes, and the temporaries that carry borrows from one step to the next.
// In a program with no borrow and no owned type, it writes nothing.
#pragma once

#include <unordered_map>

#include "frontend/lower/emitter.h"
#include "support/diagnostics.h"

namespace miser::lower {

class StepWriter {
 public:
  using Temporaries = std::vector<llbc::VariableId>;

  // A place, with the values of its indexes.
  struct Site {
    llbc::Place place;
    Values indexes;
    Span span;
    Span written;  // For a pattern, its variable.

    Site then(llbc::Projection::Kind kind, std::string name = {}) const {
      Site inner = *this;
      inner.place.path.push_back({kind, std::move(name)});
      return inner;
    }
  };

  // `rejected` has the places of the errors so far: some code has been copied.
  StepWriter(Emitter& emit, const Sources& sources, Diagnostics& diagnostics, std::set<Span>& rejected)
      : emit_(emit),
        program_(emit.program),
        types_(emit.program.mir.types),
        sources_(sources),
        diagnostics_(diagnostics),
        rejected_(rejected) {}

  void enter(const core::Function& function);
  void leave(ValueId result);
  void finish();
  llbc::StepId add(llbc::Step::Op op) { return add(std::move(op), here()); }

  // ---- Variables and scopes ----
  void bind(core::VariableId variable, ValueId value);  // Unless it has been taken.
  llbc::VariableId scope_mark() const { return llbc::VariableId(function_.variables.size()); }
  void end_scopes(llbc::VariableId mark);
  void end_scopes_since(BlockId target);  // Those that were opened after the block was made.

  // ---- Values that hold borrows ----
  void note_constant(ValueId value);
  void note_block(ValueId whole, uint32_t tag, const Values& parts);
  void note_field(ValueId part, ValueId whole, uint32_t index);
  void pass_to(BlockId join, ValueId value);
  ValueId holding(ValueId value, TypeId type, Temporaries temporaries);

  // ---- The forms of Core ----
  Site site_of(const core::Place& place, Values indexes);
  Temporaries access(core::Access::Kind kind, Site site, TypeId type);  // It comes before the real code,
  void reassign(const Site& site, ValueId value);                       // and this after.
  void take(const core::Take& take, std::vector<std::optional<Site>> sites);
  llbc::VariableId open_guard(const core::Guard& guard);  // Gives the mark of its scope.
  void close_guard() { guarded_.pop_back(); }
  std::vector<llbc::Passed> call(const core::Transfer& transfer, const Values& arguments,
                                 bool is_in_tail_position);
  void receive(ValueId result, std::vector<llbc::Passed> borrows);
  void diverge(TypeId result);

 private:
  Site here(Values indexes = {}) const {
    return {{}, std::move(indexes), emit_.origin.span, emit_.origin.span};
  }
  llbc::StepId add(llbc::Step::Op op, const Site& site);
  void reject(Span span, std::string message, std::string hint);
  llbc::VariableId add_variable(llbc::Variable variable);
  llbc::VariableId add_temporary(TypeId borrow, bool as_shared = false);
  Temporaries add_temporaries(TypeId type);
  Temporaries invent(TypeId type);
  llbc::VariableId declare(core::VariableId variable);
  const Temporaries& temporaries_of(ValueId value);
  llbc::VariableId lend(const Site& site, TypeId borrow, bool as_shared = false);
  Temporaries reborrow(const Site& site, TypeId type, bool as_shared);
  Temporaries use(const Site& site, TypeId type, bool only_looks);
  // Appends the borrows of a temporary. Each takes the next region.
  template <class Regions>
  void pass(llbc::VariableId temporary, Regions& region, std::vector<llbc::Passed>& list,
            bool is_capture = false);
  void refuse_in_guard(const Site& site, std::string_view action);

  Emitter& emit_;
  const core::Program& program_;
  const mir::Types& types_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  std::set<Span>& rejected_;

  llbc::Function function_;
  std::unordered_map<core::VariableId, llbc::VariableId> variables_;
  std::vector<size_t> blocks_before_;  // For each variable, how many blocks there were when it was declared.
  llbc::VariableId last_scoped_;
  std::vector<llbc::RegionId> result_regions_;
  std::unordered_map<ValueId, Temporaries> temporaries_;  // One for each outermost borrow in the value.
  std::vector<std::vector<llbc::Place>> guarded_;         // What each guard around this code may not change.
};

}  // namespace miser::lower
