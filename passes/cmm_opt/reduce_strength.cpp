#include "passes/cmm_opt/reduce_strength.h"

#include <bit>

#include "ir/edit.h"
#include "passes/cmm_opt/algebra.h"

namespace miser {
namespace {

using namespace cmm;
using enum Operator;

struct Reciprocal {
  uint64_t multiplier;  // Just over 2^(64 + shift) / divisor.
  int shift;
};

// The smallest shift at which the multiplier's error, times any dividend, stays below one.
Reciprocal reciprocal_of(uint64_t divisor) {
  using Wide = unsigned __int128;
  for (int shift = 0;; ++shift) {
    Wide scale = Wide(1) << (64 + shift);
    Wide multiplier = scale / divisor + 1;
    if (multiplier * divisor - scale <= Wide(2) << shift) return {uint64_t(multiplier), shift};
  }
}

class Reducer {
 public:
  explicit Reducer(Function& function) : function_(function), code_(function) {}

  void run() {
    Replacements replacements;
    Cfg cfg = cfg_of(function_);
    for (BlockId id : cfg.order) {
      code_.block = id;
      for (Instr& instr : std::exchange(function_.blocks[id].instrs, {})) {
        code_.origin = instr.origin;
        for (ValueId& operand : instr.operands) operand = replacements(operand);
        if (ValueId cheaper = reduce(instr)) {
          replacements.replace(instr.result(), cheaper);
        } else {
          algebra_.learn(instr);
          function_.blocks[id].instrs.push_back(std::move(instr));
        }
      }
    }
    replacements.apply(function_);
  }

 private:
  ValueId with(Operator op, ValueId a, int64_t b) { return algebra_.binary(op, a, algebra_.constant(b)); }

  // None if the instruction stays.
  ValueId reduce(const Instr& instr) {
    const auto* arithmetic = instr.as<Arithmetic>();
    if (arithmetic == nullptr || instr.operands.size() != 2) return {};
    ValueId x = instr.operands[0];
    int64_t number = algebra_.bits_of(instr.operands[1]).value_or(0);
    if (number == 0 || number == INT64_MIN) return {};
    int64_t size = number < 0 ? -number : number;
    switch (arithmetic->op) {
      case mul:  // One `lea` does each of these.
        if (number != 3 && number != 5 && number != 9) return {};
        return algebra_.binary(add, x, with(mul, x, number - 1));
      case div: return with(mul, quotient(x, size), number < 0 ? -1 : 1);
      case rem: return algebra_.binary(sub, x, with(mul, quotient(x, size), size));
      default: return {};
    }
  }

  // Shifting rounds down and division towards zero, so a negative dividend needs a correction.
  ValueId quotient(ValueId x, int64_t divisor) {
    if (divisor == 1) return x;
    ValueId sign = with(sar, x, 63);
    if (std::has_single_bit(uint64_t(divisor))) {
      int shift = std::countr_zero(uint64_t(divisor));
      return with(sar, algebra_.binary(add, x, with(shr, sign, 64 - shift)), shift);
    }
    auto [multiplier, shift] = reciprocal_of(divisor);
    ValueId high = with(mul_high, x, int64_t(multiplier));
    if (int64_t(multiplier) < 0) high = algebra_.binary(add, high, x);  // It was taken as 2^64 less.
    return algebra_.binary(sub, with(sar, high, shift), sign);
  }

  Function& function_;
  CodeBuilder code_;
  cmm_opt::Algebra algebra_{code_};
};

}  // namespace

void reduce_strength(Function& function, const Program&) { Reducer(function).run(); }

}  // namespace miser
