#include "passes/cmm_opt/reduce_strength.h"

#include <algorithm>
#include <bit>

#include "ir/edit.h"
#include "passes/cmm_opt/algebra.h"

namespace miser {
namespace {

using namespace cmm;
using enum Operator;

bool divides(const Instr& instr) {
  const auto* arithmetic = instr.as<Arithmetic>();
  return arithmetic != nullptr && (arithmetic->op == div || arithmetic->op == rem);
}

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
  Reducer(Function& function, Remarks& remarks) : function_(function), remarks_(remarks), code_(function) {}

  void run() {
    Replacements replacements;
    Cfg cfg = cfg_of(function_);
    for (BlockId id : cfg.order) {
      code_.block = id;
      for (Instr& instr : std::exchange(function_.blocks[id].instrs, {})) {
        code_.origin = instr.origin;
        if (ValueId cheaper = reduce(instr, replacements)) {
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
  ValueId reduce(const Instr& instr, Replacements& replacements) {
    const auto* arithmetic = instr.as<Arithmetic>();
    if (arithmetic == nullptr || instr.operands.size() != 2) return {};
    ValueId x = replacements(instr.operands[0]);
    ValueId y = replacements(instr.operands[1]);
    int64_t divisor = algebra_.bits_of(y).value_or(0);
    if (divides(instr) && !algebra_.bits_of(y))
      remarks_.declined(instr.origin, "this stays a division: its divisor is not a constant");
    if (!divides(instr) || divisor == 0 || divisor == INT64_MIN) {
      // The shifts that a division became may cancel those that follow.
      return x == instr.operands[0] ? ValueId() : algebra_.binary(arithmetic->op, x, y);
    }
    remarks_.done("divisions", instr.origin,
                  "this division by a constant needs only multiplications and shifts");
    int64_t size = divisor < 0 ? -divisor : divisor;
    ValueId times = quotient(x, size);
    return arithmetic->op == div ? with(mul, times, divisor < 0 ? -1 : 1)
                                 : algebra_.binary(sub, x, with(mul, times, size));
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
  Remarks& remarks_;
  CodeBuilder code_;
  cmm_opt::Algebra algebra_{code_};
};

}  // namespace

void reduce_strength(Function& function, const Program& /*program*/, Remarks& remarks) {
  for (const Block& block : function.blocks) {
    if (std::any_of(block.instrs.begin(), block.instrs.end(), divides))
      return Reducer(function, remarks).run();
  }
}

}  // namespace miser
