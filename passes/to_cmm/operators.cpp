#include "passes/to_cmm/operators.h"

#include "runtime/layout.h"
#include "support/internal_error.h"

namespace miser::lower_to_cmm {
namespace {

using namespace cmm;
using enum Operator;
using enum Condition;

class OperatorLowering {
 public:
  OperatorLowering(CodeBuilder& code, const Values& operands)
      : code_(code),
        a_(operands.front()),
        b_(operands.size() > 1 ? operands[1] : a_),
        last_(operands.back()) {}

  ValueId lower(mir::Operator op) {
    using From = mir::Operator;
    switch (op) {
      case From::int_add:
      case From::int64_add: return plain(add);
      case From::int_sub:
      case From::int64_sub: return plain(sub);
      case From::int_neg:
      case From::int64_neg: return negate(a_);
      case From::int_and:
      case From::int64_and: return plain(bit_and);
      case From::int_or:
      case From::int64_or: return plain(bit_or);
      case From::int_xor:
      case From::int64_xor: return plain(bit_xor);
      case From::int_lsl:
      case From::int64_lsl: return shift(shl);
      case From::int_mul: return code_.compute(mul, code_.untag(a_), b_);
      case From::int_quotient: return code_.tag(plain(div));  // The divisor is even, so it is not -1.
      case From::int_remainder: return plain(rem);
      case From::int_lsr: return code_.compute(bit_and, shift(shr), -2);
      case From::int_asr: return code_.compute(bit_and, shift(sar), -2);
      case From::bool_not: return code_.compute(bit_xor, a_, layout::from_int(1));

      case From::eq: return test(eq);
      case From::ne: return test(ne);
      case From::lt: return test(lt);
      case From::le: return test(le);
      case From::gt: return test(gt);
      case From::ge: return test(ge);
      case From::word_compare: return code_.tag(difference(gt, lt, a_, b_));

      case From::float_add: return on_floats(fadd);
      case From::float_sub: return on_floats(fsub);
      case From::float_mul: return on_floats(fmul);
      case From::float_div: return on_floats(fdiv);
      case From::float_neg: return to_float(fneg, code_.float_of_bits(a_));
      case From::float_abs: return to_float(fabs, code_.float_of_bits(a_));
      case From::float_sqrt: return to_float(fsqrt, code_.float_of_bits(a_));
      case From::float_eq: return test_floats(feq);
      case From::float_ne: return test_floats(fne);
      case From::float_lt: return test_floats(flt);
      case From::float_le: return test_floats(fle);
      case From::float_gt: return test_floats(fgt);
      case From::float_ge: return test_floats(fge);
      case From::float_compare: return order_floats();
      case From::float_of_int: return to_float(float_of_word, code_.untag(a_));
      case From::float_of_int64: return to_float(float_of_word, a_);
      case From::int_of_float: return code_.tag(truncate());
      case From::int64_of_float: return truncate();
      case From::bits_of_float:
      case From::float_of_bits: return a_;

      case From::int64_mul: return plain(mul);
      case From::int64_quotient: return divide_int64(div);
      case From::int64_remainder: return divide_int64(rem);
      case From::int64_lsr: return shift(shr);
      case From::int64_asr: return shift(sar);
      case From::int32_wrap: return code_.word(Arithmetic{sign_extend32}, {a_});
      case From::int64_of_int: return code_.untag(a_);
      case From::int_of_int64: return code_.tag(a_);

      case From::length: return code_.load(a_, layout::length_offset, true);
      case From::array_unsafe_get: return code_.load(element(), layout::data_offset, false);
      case From::array_unsafe_set: return store(Width::word, element(), last_);
      case From::string_unsafe_get:
        return code_.tag(code_.word(Load{Width::byte, layout::data_offset}, {character()}));
      case From::string_unsafe_set: {
        ValueId byte = code_.untag(last_);
        return store(Width::byte, character(), byte);
      }
    }
    internal_error("an operator has no lowering");
  }

 private:
  ValueId plain(Operator op) { return code_.compute(op, a_, b_); }
  ValueId shift(Operator op) { return code_.compute(op, a_, code_.untag(b_)); }
  ValueId negate(ValueId value) { return code_.compute(sub, code_.integer(0), value); }
  ValueId test(Condition condition) { return code_.tag(code_.compare(condition, a_, b_)); }

  ValueId difference(Condition greater, Condition less, ValueId a, ValueId b) {
    ValueId is_greater = code_.compare(greater, a, b);
    return code_.compute(sub, is_greater, code_.compare(less, a, b));
  }

  // The processor traps on min_int / -1, so a divisor of -1 is turned into 1.
  ValueId divide_int64(Operator op) {
    ValueId is_minus_one = code_.compare(eq, b_, -1);
    ValueId result = code_.compute(op, a_, code_.word(Select{}, {is_minus_one, code_.integer(1), b_}));
    return op == rem ? result : code_.word(Select{}, {is_minus_one, negate(a_), result});
  }

  Values floats() { return {code_.float_of_bits(a_), code_.float_of_bits(b_)}; }
  ValueId on_floats(Operator op) { return code_.bits_of_float(code_.floating(Arithmetic{op}, floats())); }
  ValueId to_float(Operator op, ValueId operand) {
    return code_.bits_of_float(code_.floating(Arithmetic{op}, {operand}));
  }
  ValueId test_floats(Condition condition) { return code_.tag(code_.word(Compare{condition}, floats())); }
  ValueId truncate() { return code_.word(Arithmetic{word_of_float}, {code_.float_of_bits(a_)}); }

  // A NaN equals itself and comes before every number: (x > y) - (x < y) + (x = x) - (y = y).
  ValueId order_floats() {
    Values both = floats();
    ValueId order = difference(fgt, flt, both[0], both[1]);
    order = code_.compute(add, order, code_.compare(feq, both[0], both[0]));
    return code_.tag(code_.compute(sub, order, code_.compare(feq, both[1], both[1])));
  }

  // These lack layout::data_offset. The index is doubled already.
  ValueId element() { return code_.compute(add, a_, code_.compute(shl, b_, 2)); }
  ValueId character() { return code_.compute(add, a_, code_.untag(b_)); }

  ValueId store(Width width, ValueId address, ValueId value) {
    code_.effect(cmm::Store{width, layout::data_offset}, {address, value});
    return code_.integer(0);
  }

  CodeBuilder& code_;
  ValueId a_;
  ValueId b_;
  ValueId last_;
};

}  // namespace

ValueId lower_operator(CodeBuilder& code, mir::Operator op, const Values& operands) {
  return OperatorLowering(code, operands).lower(op);
}

}  // namespace miser::lower_to_cmm
