// Finds the trees of Cmm instructions that a machine may do in one operand: addresses, loads and tests.
//
// Selection runs backwards, and a value that is folded into its user is not marked as needed. So its own
// instruction is left out unless something else asks for it.
#pragma once

#include <optional>

#include "backend/machine.h"
#include "ir/loops.h"

namespace miser::machine {

// displacement + base + index * scale, in values of Cmm.
struct Address {
  ValueId base;
  ValueId index;
  uint8_t scale = 0;
  int64_t displacement = 0;
  bool may_anchor = true;  // A base that is the address of data or of a slot need not be in a register.
};

// Small enough to add to the address of a symbol or a slot, and still fit in 32 bits.
inline bool is_small(int64_t number) { return number > -(1 << 24) && number < (1 << 24); }

// What an operation of Cmm makes, or an item of its data is, if that is a constant.
inline Constant constant_of(cmm::Integer op) { return {Constant::Kind::integer, 0, op.value}; }
inline Constant constant_of(cmm::Float op) {
  return {Constant::Kind::floating, 0, std::bit_cast<int64_t>(op.value)};
}
inline Constant constant_of(cmm::Address op) { return {Constant::Kind::symbol, op.symbol.index, op.offset}; }
inline Constant constant_of(cmm::CodeAddress op) { return {Constant::Kind::code, op.function.index}; }
inline Constant constant_of(cmm::SlotAddress op) { return {Constant::Kind::slot, op.slot.index}; }
Constant constant_of(const auto& /*op*/) { return {}; }

class Patterns {
 public:
  // Fills in the target's constants.
  Patterns(const Architecture& architecture, const cmm::Function& source, const Cfg& cfg, Function& target);

  // Patterns are matched for this instruction from now on.
  void stand_at(BlockId block, size_t index);

  std::optional<int64_t> integer_in(ValueId value) const;

  ValueId use(ValueId value);  // The machine's value for one of Cmm, which is now needed.
  Values use(const Values& values);
  bool is_needed(ValueId value) const { return facts_[value].is_needed; }
  // Null for a parameter.
  const cmm::Instr* definition(ValueId value) const { return facts_[value].definition; }

  // The instruction that makes `value`, if it is a load of a word whose only use could do the load instead.
  const cmm::Instr* foldable_load(ValueId value) const;
  // The same for arithmetic, which needs only to be in the current loop.
  const cmm::Instr* foldable(ValueId value, cmm::Operator op) const;

  // The same, however many uses it has.
  const cmm::Instr* arithmetic(ValueId value, cmm::Operator op) const;
  // Whether the target can read the value, a foldable load, as part of arithmetic or of a test.
  bool is_memory_operand(ValueId value) const {
    return has_memory_operands_ && foldable_load(value) != nullptr;
  }
  bool is_in_a_loop() const { return loops_.depth(block_) > 0; }

  Address base_and_offset(ValueId value, int32_t offset) const;
  Address address_at(ValueId value, int32_t offset) const;  // With an index too, if it is a sum.
  void split_sum(Address& address, const cmm::Instr& sum) const;
  std::optional<uint8_t> scale_of(ValueId value) const;

  // Each of these appends operands to an instruction.
  void append(Instr& instr, const Address& address);
  void append_value_or_load(Instr& instr, ValueId value);
  void append_test(Instr& instr, ValueId condition, bool allows_float_equality);
  void append_comparison(Instr& instr, const cmm::Instr& compare);

 private:
  struct Facts {
    const cmm::Instr* definition = nullptr;
    BlockId block;
    uint32_t epoch = 0;
    uint32_t uses = 0;
    uint32_t uses_as_address = 0;
    bool is_needed = false;
    ValueId canonical;  // Of a constant.
  };

  void record(BlockId block, const cmm::Instr& instr, uint32_t epoch);
  const cmm::Instr* made_by(ValueId value, cmm::Operator op) const;
  bool is_only_an_address(ValueId value) const { return facts_[value].uses == facts_[value].uses_as_address; }
  ValueId without_offset(ValueId value, int scale, int64_t& displacement) const;
  void append_operands(Instr& instr, Test test, ValueId left, ValueId right);

  bool has_memory_operands_;
  Function& target_;
  Loops loops_;
  Table<ValueId, Facts> facts_;  // Of the values of Cmm.
  // An epoch is a stretch of a block in which memory does not change.
  Table<BlockId, absl::InlinedVector<uint32_t, 8>> epochs_;
  BlockId block_;
  uint32_t epoch_ = 0;
};

}  // namespace miser::machine
