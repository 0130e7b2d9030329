// What `miser borrows` shows: each merge point of each function, and each loop's fixed point.
#pragma once

#include <string>
#include <vector>

#include "passes/borrow/joiner.h"

namespace miser::borrow {

struct Group {
  struct Member {
    uint32_t id;
    bool is_mutable;
    std::string variable;  // At the other end. Empty if that is in no variable.
  };
  std::vector<std::string> regions;
  std::vector<Member> borrows;
  std::vector<Member> loans;
  std::string text;
};

struct MergePoint {
  std::string function;
  Span span;
  bool is_loop = false;
  uint32_t iterations = 0;
  Log log;                // A loop's counts take in the merge points inside it.
  bool is_entry = false;  // Nothing merges here: it is the start of a function that captures, in a trace.

  // For a loop.
  std::string environment;
  std::vector<Group> abstractions;  // Those that lend to a mutable cursor.
  std::vector<Group> others;
};

using Report = std::vector<MergePoint>;

// Fills in a loop's environment, and its abstractions grouped by region. Grouping loses precision, which is
// why it works on a copy. A cursor is a variable of `head` that the loop assigns.
void describe_fixed_point(MergePoint& loop, Environment head, const llbc::Function& function, Names names);

}  // namespace miser::borrow
