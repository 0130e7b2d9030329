// Finds the values that are only taken apart, however far they travel through joins, calls and returns.
//
// It is a backward analysis with a summary for each function, solved callees first. A summary does not depend
// on the caller: it says which results a value may become, and leaves each caller to say what happens to
// those.
#pragma once

#include <optional>

#include "passes/opt/known_values.h"

namespace miser::opt {

inline constexpr int deepest_nesting = 16;  // Of the blocks that are unboxed.

// A set of a function's results, or of its parameters.
using Places = uint64_t;
constexpr Places place(size_t index) { return Places{1} << index; }

// A value's fate is the set of results that it may become, and this if anything needs it to be a real block.
inline constexpr Places kept = place(63);

// What a block is: a constructor, or a closure of one function with some number of captures.
struct Maker {
  FunctionId code;
  uint32_t tag = 0;
  size_t count = 0;  // Of its type's tags, or of its captures.
  auto operator<=>(const Maker&) const = default;
};

// None unless the instruction reads a field, or a capture, that could travel apart from its block.
struct Read {
  Maker maker;
  uint32_t field;
};
std::optional<Read> read_of(const mir::Instr& instr, const mir::Program& program);

// None unless the instruction makes a block, or names a constant one, that could travel as its fields.
std::optional<Maker> maker_of(const mir::Instr* instr, const mir::Program& program);
// The same, but none for the node of a tree that may have no fixed depth: each round would unbox one more
// level.
std::optional<Maker> maker_of(ValueId value, const KnownValues& known, const mir::Program& program);

// A tail call has no results, so the analysis makes some up, with ids past those of the function's values.
Values results_of(const mir::Function& function, BlockId block, const mir::Instr& call);

// Of copying one function.
struct CopyingRounds {
  int left = deepest_nesting;  // Its copies inherit this.
  int done = 0;
};

struct FunctionFates {
  struct Flow {
    ValueId from, to;
  };
  std::vector<Flow> flows;  // Along edges and casts, and from a call's arguments to its results.
  Table<ValueId, Places> of;
  std::vector<Places> of_parameters;
  Values new_blocks;       // Made here or by a callee, and not kept.
  Places new_results = 0;  // Those that such a block may become.
  bool is_open = false;    // Callers may use this summary, and call a copy.
  CopyingRounds rounds;
};

using Fates = Table<FunctionId, FunctionFates>;

// Allots the rounds of copying. A large function gets few if it builds lists or trees, and so allocates
// anyway, unless a promise may depend on it.
Fates initial_fates(const mir::Program& program, const Sources& sources);

// Analyses again the functions that have changed, which at first are all, and the callers of each one whose
// summary changes with them.
void update_fates(const mir::Program& program, const std::vector<FunctionId>& changed, Fates& fates);

// Null unless the instruction calls a function that is open.
const FunctionFates* open_callee(const mir::Instr& instr, const Fates& fates);

}  // namespace miser::opt
