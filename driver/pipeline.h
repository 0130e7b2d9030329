// The pipeline table: the only list of passes. runner.h applies it, and `miser passes` prints it.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "driver/compilation.h"

namespace miser {

using OnProgram = void (*)(Compilation&);
// It chooses the functions, and the moments, at which its members are applied.
using OnProgramWithMembers = void (*)(Compilation&, const FollowUp& members);

using OnFunction = void (*)(Compilation&, FunctionId);
// It gives whether it changed the function. If so its members follow, and its group goes round again.
using TryOnFunction = bool (*)(Compilation&, FunctionId);
// A group: its members are applied to a function in turn, until a round reports no change.
// It reports a change itself only if it stops at its limit.
struct Repeat {
  int most_rounds;
  bool operator==(const Repeat&) const = default;
};

struct Pass {
  std::string_view name;  // Several entries may share one.
  std::string_view summary;
  Form takes;
  Form gives;
  std::variant<OnProgram, OnProgramWithMembers, OnFunction, TryOnFunction, Repeat> run;
  int from_level = 0;             // Those from level 2 are optional, and may be disabled.
  std::span<const Pass> members;  // Each works on one function.

  bool is_on_program() const {
    return std::holds_alternative<OnProgram>(run) || std::holds_alternative<OnProgramWithMembers>(run);
  }
};

// Miser's own table, unless a compiler built on it has put another in use, before any compilation.
std::span<const Pass> pipeline();
void use_pipeline(std::span<const Pass> entries);
std::span<const Pass> own_pipeline();

// The last entry of the table with this name, or else the outermost member. Throws a Failure if there is
// none.
const Pass& find_pass(std::string_view name, std::span<const Pass> entries = pipeline());

// Whether it has this name, or a member at any depth that has.
bool includes(const Pass& pass, std::string_view name);

}  // namespace miser
