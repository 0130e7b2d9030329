// What the joiner does at a merge point, step by step, for `miser borrows --trace` and the explorer.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/cfg.h"
#include "passes/borrow/environment.h"

namespace miser::borrow {

// Where one side of a join comes from.
struct Side {
  std::string_view name;  // "the back edge". Empty outside a join.
  Span span;
};

// The path that enters `to` from the block `from`.
Side side_of(BlockId from, BlockId to, const mir::Function& code, const Cfg& cfg);

// A variable or an entry of an environment.
struct Holder {
  enum class Kind : uint8_t { variable, caller, captured, anonymous, abstraction, pool };
  Kind kind;
  std::string name;   // `cur`, `in'r`, `_` or `A1`.
  std::string value;  // Or an abstraction's items.
  // Source variables. For a variable, those that it borrows from, through any entries. For the caller, the
  // parameter or the captured variable that it lends. For a pool, those that borrow from it.
  std::vector<std::string> variables;
  bool is_changed = false;  // By this step.
};

struct TracedMerge {
  uint32_t removed;
  uint32_t kept;
  LoanId loan;
  bool is_fusion;  // The two have one item, from different sides. Otherwise one lends to the other.
  Span taken;      // Where the source takes the loan, or the one that it stands for. The caller's is nowhere.
};

struct TracedStep {
  std::string_view label;
  std::string text;
  Side left;
  Side right;
  Marker side;                      // The one that it works on, or none.
  std::vector<Holder> environment;  // As it leaves it.
  std::optional<TracedMerge> merge;
};

std::vector<std::string> to_lines(const std::vector<TracedStep>& trace);

// `&mut sum, &limit`. Empty if the function captures nothing.
std::string describe_captures(const llbc::Function& function);

}  // namespace miser::borrow
