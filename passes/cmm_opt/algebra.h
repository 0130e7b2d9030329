// Builds pure instructions in their simplest form. Each rule looks only at how the operands were made, and
// builds its answer by the same methods, so one visit of an instruction applies a whole chain of rules.
//
// A constant goes second, and `x - c` is `x + -c`. No rule regroups a sum of two unknown values: that could
// leave, as the only trace of a live object, an address outside it, which the collector would not honour.
#pragma once

#include <functional>
#include <optional>

#include "ir/cmm/builder.h"
#include "passes/cmm_opt/known_bits.h"

namespace miser::cmm_opt {

class Algebra {
 public:
  explicit Algebra(cmm::Function& function) : code_(function) {}

  // Rebuilds the function, definitions before uses. For each instruction, `replace` gives a value to use in
  // its place, or none to keep it.
  void rebuild(const std::function<ValueId(cmm::Instr&, cmm::Block&)>& replace);

  ValueId emit(cmm::Op op, Values operands, cmm::Type type = cmm::Type::word);  // Just as it is.
  ValueId constant(int64_t bits, cmm::Type type = cmm::Type::word);
  ValueId unary(cmm::Operator op, ValueId a, cmm::Type type);
  ValueId binary(cmm::Operator op, ValueId a, ValueId b);
  ValueId binary(cmm::Operator op, ValueId a, int64_t b) { return binary(op, a, constant(b)); }
  ValueId compare(cmm::Condition condition, ValueId a, ValueId b);
  ValueId select(ValueId condition, ValueId if_true, ValueId if_false);

  // A simpler value that is zero exactly when `value` is, or else exactly when it is not.
  struct Test {
    ValueId value;
    bool is_negated = false;
  };
  Test test_of(ValueId value);

  std::optional<int64_t> bits_of(ValueId value) const;  // Of an integer or float constant.
  const cmm::Address* address_of(ValueId value) const;

  // `value` is `operand op number`, if this is true.
  struct Immediate {
    ValueId operand;
    int64_t number = 0;
    explicit operator bool() const { return bool(operand); }
  };
  Immediate match(cmm::Operator op, ValueId value) const;

  // A simpler value with the same low byte.
  ValueId low_byte_of(ValueId value);

 private:
  struct Making {
    cmm::Op op = Opaque{};
    ValueId a;
    ValueId b;
    KnownBits known;
  };
  const Making& making(ValueId value) const { return makings_[value]; }
  KnownBits known(ValueId value) const { return making(value).known; }
  bool is(cmm::Operator op, ValueId value) const;
  Immediate lossless_shift(ValueId value) const;

  void learn(const cmm::Instr& instr);

  // Each gives none if no rule applies.
  ValueId simplify(cmm::Operator op, ValueId a, ValueId b);
  ValueId simplify(cmm::Operator op, ValueId a, int64_t number);
  ValueId simplify_sum(ValueId a, int64_t number);
  ValueId simplify_product(ValueId a, int64_t number);
  ValueId simplify_bitwise(cmm::Operator op, ValueId a, int64_t number);
  ValueId simplify_shift(cmm::Operator op, ValueId a, int count);
  ValueId simplify_comparison(cmm::Condition condition, ValueId a, int64_t number);
  ValueId simplify_equality(cmm::Condition condition, ValueId a, int64_t number);

  cmm::CodeBuilder code_;
  Table<ValueId, Making> makings_{code_.function.types.size()};
};

// True exactly when the condition is false. There is none for an ordering of floats, because of NaN.
std::optional<cmm::Condition> negation(cmm::Condition condition);
cmm::Condition mirror(cmm::Condition condition);  // For the same operands in the other order.
bool is_commutative(cmm::Operator op);

}  // namespace miser::cmm_opt
