// The effect of one instruction: a summary, just as if the instruction were a call.
#pragma once

#include "passes/zero_alloc/check.h"

namespace miser::zero_alloc {

// The four parts of a summary, those that matter most to a reader first.
enum class Outcome : uint8_t { nor, ctl, exn, div };
inline constexpr Outcome outcomes[] = {Outcome::nor, Outcome::ctl, Outcome::exn, Outcome::div};

std::string_view name_of(Outcome outcome);
std::string_view name_of(Verdict verdict);
Verdict verdict_of(Summary summary, Outcome outcome);

inline constexpr Summary returns{.nor = Verdict::safe};
inline constexpr Summary raises{.exn = Verdict::safe};
inline constexpr Summary may_not_end{.div = Verdict::safe};
inline constexpr Summary is_control_flow{.ctl = Verdict::safe};
inline constexpr Summary unknown_call{Verdict::top, Verdict::top, Verdict::top, Verdict::bot};

// The paths made of one from `first` and then one from `rest`.
constexpr Summary seq(Verdict first, Summary rest) {
  auto then = [&](Verdict second) {
    return first == Verdict::bot || second == Verdict::bot ? Verdict::bot : join(first, second);
  };
  return {then(rest.nor), then(rest.exn), then(rest.div), then(rest.ctl)};
}

// The assumption in force on a function, or on one call. Null if there is none.
const Assumption* assumption_on(FunctionId function, const cmm::Program& program, Checking checking);
const Assumption* assumption_on(const cmm::Instr& call, const cmm::Program& program, Checking checking);

// Whether the call lies on a cycle of functions that never return.
bool is_endless_recursion(FunctionId caller, FunctionId callee, const Summaries& summaries);

Summary effect_of(const cmm::Instr& instr, FunctionId function, const cmm::Program& program,
                  const Summaries& summaries);

}  // namespace miser::zero_alloc
