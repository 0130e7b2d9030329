// Short ways to append Cmm instructions.
#pragma once

#include "ir/builder.h"
#include "ir/cmm/cmm.h"

namespace miser::cmm {

// One that the compiler makes up. It has no code yet.
inline Function new_function(std::string name, const std::vector<Type>& parameters,
                             std::vector<Type> results) {
  Function function;
  function.identity.name = std::move(name);
  function.results = std::move(results);
  function.add_block();
  for (Type type : parameters) function.add_parameter(entry_block, type);
  return function;
}

class CodeBuilder : public Builder<Function> {
 public:
  using Builder::Builder;

  ValueId word(Op op, Values operands = {}) { return value(op, std::move(operands), Type::word); }
  ValueId floating(Op op, Values operands = {}) { return value(op, std::move(operands), Type::floating); }
  ValueId integer(int64_t number) { return word(Integer{number}); }

  ValueId compute(Operator op, ValueId a, ValueId b) { return word(Arithmetic{op}, {a, b}); }
  ValueId compute(Operator op, ValueId a, int64_t b) { return compute(op, a, integer(b)); }
  ValueId compare(Condition condition, ValueId a, ValueId b) { return word(Compare{condition}, {a, b}); }
  ValueId compare(Condition condition, ValueId a, int64_t b) { return compare(condition, a, integer(b)); }

  // An ML int n is the word 2n.
  ValueId tag(ValueId number) { return compute(Operator::shl, number, 1); }
  ValueId untag(ValueId tagged) { return compute(Operator::sar, tagged, 1); }

  ValueId float_of_bits(ValueId bits) { return floating(Arithmetic{Operator::float_of_bits}, {bits}); }
  ValueId bits_of_float(ValueId number) { return word(Arithmetic{Operator::bits_of_float}, {number}); }

  ValueId load(ValueId address, int32_t offset, bool is_immutable) {
    return word(Load{Width::word, offset, is_immutable}, {address});
  }
  ValueId allocate(Values words, TextId what = {}, bool pointer_free = false) {
    Alloc alloc{uint32_t(words.size()), pointer_free, what};
    return word(alloc, std::move(words));
  }
};

}  // namespace miser::cmm
