#include "ir/cmm/signature.h"

#include <algorithm>

#include "support/cases.h"
#include "support/mapped.h"

namespace miser::cmm {
namespace {

using Types = std::vector<Type>;
using enum Type;

Signature of_operator(Operator op) {
  switch (op) {
    case Operator::fadd:
    case Operator::fsub:
    case Operator::fmul:
    case Operator::fdiv: return {{floating, floating}, {floating}};
    case Operator::sign_extend32: return {{word}, {word}};
    case Operator::fneg:
    case Operator::fabs:
    case Operator::fsqrt: return {{floating}, {floating}};
    case Operator::float_of_word:
    case Operator::float_of_bits: return {{word}, {floating}};
    case Operator::word_of_float:
    case Operator::bits_of_float: return {{floating}, {word}};
    default: return {{word, word}, {word}};
  }
}

Signature of_external(const External& external) {
  auto type_of = [](CType type) { return type == CType::floating ? floating : word; };
  Signature signature{mapped(external.parameters, type_of)};
  if (external.result != CType::unit) signature.results = {type_of(external.result)};
  return signature;
}

}  // namespace

Signature signature_of(const Instr& instr, const Function& function, const Program& program) {
  auto as_written = [&](const Values& values, size_t index, Width width = Width::word) {
    return index < values.size() && width == Width::word ? function.types[values[index]] : word;
  };
  auto constant = [](Type type) { return Signature{{}, {type}}; };
  auto consumer = [](Types operands) { return Signature{std::move(operands), {}}; };
  return match(
      instr.op, [&](Integer) { return constant(word); }, [&](Float) { return constant(floating); },
      [&](Address) { return constant(word); }, [&](CodeAddress) { return constant(word); },
      [&](SlotAddress) { return constant(word); }, [&](Catch) { return constant(word); },
      [](Arithmetic arithmetic) { return of_operator(arithmetic.op); },
      [](Compare compare) {
        Type type = compare.condition >= Condition::feq ? floating : word;
        return Signature{{type, type}, {word}};
      },
      [](Select) {
        return Signature{Types(3, word), {word}};
      },
      [&](Load load) {
        return Signature{Types{word}, {as_written(instr.results, 0, load.width)}};
      },
      [&](Store store) {
        return consumer({word, as_written(instr.operands, 1, store.width)});
      },
      [&](Alloc) {
        return Signature{instr.operands.empty() ? Types{word} : function.types_of(instr.operands), {word}};
      },
      [&](Call call) {
        const Function& callee = program.functions[call.callee];
        return Signature{callee.types_of(callee.parameters()), call.is_tail ? Types{} : callee.results};
      },
      [&](CallIndirect) {
        return Signature{Types(std::max<size_t>(instr.operands.size(), 1), word),
                         Types(is_tail_call(instr) ? 0 : instr.results.size(), word)};
      },
      [&](CallExternal call) { return of_external(program.externals[call.callee]); },
      [&](Opaque) {
        Type type = as_written(instr.operands, 0);
        return Signature{{type}, {type}};
      },
      [&](Branch) { return consumer({word}); }, [&](Switch) { return consumer({word}); },
      [&](Raise) { return consumer({word}); }, [&](Return) { return consumer(function.results); },
      [](Mark) { return Signature{}; }, [](Jump) { return Signature{}; },
      [](Unreachable) { return Signature{}; });
}

}  // namespace miser::cmm
