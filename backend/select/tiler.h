// The part of selection that each target writes: which of its instructions cover a tree of Cmm.
//
// function.cpp walks the code and asks for one instruction of Cmm at a time. What is added for it runs in
// that order.
#pragma once

#include <utility>
#include <vector>

#include "backend/select/patterns.h"

namespace miser::machine {

class Tiler {
 public:
  Tiler(Function& function, Patterns& patterns) : function_(function), patterns_(patterns) {}
  virtual ~Tiler() = default;

  // If it commutes, an operand that is a constant or in memory is on the right.
  virtual void select_binary(Opcode opcode, ValueId left, ValueId right) = 0;
  // An address for an access of this width. It may add instructions to compute a part.
  virtual Address address_at(ValueId value, int32_t offset, cmm::Width width) = 0;
  virtual bool can_select_on_float_equality() const = 0;
  // For a store that is `*p = *p + n`, the `n`, if the machine has an instruction for that.
  virtual ValueId increment_in_place(cmm::Store) const { return {}; }
  // Stores neighbouring words of a new cell at once, if the machine can.
  virtual bool store_both(ValueId, ValueId, const Memory&) { return false; }

  void stand_at(const cmm::Instr& instr) { instr_ = &instr; }
  Instr& add(Opcode opcode, Values operands = {}, Values results = {}) {
    return added.emplace_back(Instr{{opcode}, std::move(operands), std::move(results), instr_->origin});
  }
  Instr& compute(Opcode opcode, Values operands = {}) {
    return add(opcode, std::move(operands), instr_->results);
  }

  std::vector<Instr> added;

 protected:
  Function& function_;
  Patterns& patterns_;
  const cmm::Instr* instr_ = nullptr;  // The one being selected.
};

}  // namespace miser::machine
