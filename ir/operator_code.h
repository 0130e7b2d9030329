// The words in which the table of primitives writes each operator's Cmm. The code is a straight line, from
// words to a word. An int n is the word 2n, so most operators need no more than one shift.
#pragma once

#include "ir/cmm/builder.h"
#include "runtime/layout.h"

namespace miser {

class OperatorCode : public cmm::CodeBuilder {
 public:
  OperatorCode(const CodeBuilder& code, const Values& operands)
      : CodeBuilder(code),
        a(operands.front()),
        b(operands.size() > 1 ? operands[1] : a),
        c(operands.back()) {}

  const ValueId a, b, c;  // The operands.

  ValueId plain(cmm::Operator op) { return compute(op, a, b); }
  ValueId shift(cmm::Operator op) { return compute(op, a, untag(b)); }
  ValueId negate() { return compute(cmm::Operator::sub, integer(0), a); }
  ValueId test(cmm::Condition condition) { return tag(compare(condition, a, b)); }

  ValueId difference(cmm::Condition greater, cmm::Condition less, ValueId x, ValueId y) {
    ValueId is_greater = compare(greater, x, y);
    return compute(cmm::Operator::sub, is_greater, compare(less, x, y));
  }

  // The processor traps on min_int / -1, so a divisor of -1 is turned into 1.
  ValueId divide_int64(cmm::Operator op) {
    ValueId is_minus_one = compare(cmm::Condition::eq, b, -1);
    ValueId result = compute(op, a, word(cmm::Select{}, {is_minus_one, integer(1), b}));
    return op == cmm::Operator::rem ? result : word(cmm::Select{}, {is_minus_one, negate(), result});
  }

  ValueId to_float(cmm::Operator op, Values operands) {
    return bits_of_float(floating(cmm::Arithmetic{op}, std::move(operands)));
  }
  ValueId on_float(cmm::Operator op) { return to_float(op, {float_of_bits(a)}); }
  ValueId on_floats(cmm::Operator op) { return to_float(op, floats()); }
  ValueId test_floats(cmm::Condition condition) { return tag(word(cmm::Compare{condition}, floats())); }
  ValueId truncate() { return word(cmm::Arithmetic{cmm::Operator::word_of_float}, {float_of_bits(a)}); }

  // A NaN equals itself and comes before every number: (x > y) - (x < y) + (x = x) - (y = y).
  ValueId order_floats() {
    using enum cmm::Condition;
    Values both = floats();
    ValueId order = difference(fgt, flt, both[0], both[1]);
    order = compute(cmm::Operator::add, order, compare(feq, both[0], both[0]));
    return tag(compute(cmm::Operator::sub, order, compare(feq, both[1], both[1])));
  }

  // An element is a word, and a character is a byte. The index is doubled already.
  ValueId get(cmm::Width width) { return word(cmm::Load{width, layout::data_offset}, {place(width)}); }
  ValueId set(cmm::Width width, ValueId item) {
    effect(cmm::Store{width, layout::data_offset}, {place(width), item});
    return integer(0);
  }

 private:
  Values floats() { return {float_of_bits(a), float_of_bits(b)}; }
  ValueId place(cmm::Width width) {
    return compute(cmm::Operator::add, a,
                   width == cmm::Width::byte ? untag(b) : compute(cmm::Operator::shl, b, 2));
  }
};

}  // namespace miser
