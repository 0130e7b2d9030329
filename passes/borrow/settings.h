// What the command line can ask of the borrow checker.
#pragma once

#include <cstdint>

namespace miser::borrow {

struct MergeRules;

enum class MergeOrder : uint8_t {
  first,   // Follow loans, and merge into the lender.
  second,  // Follow borrows, and merge into the borrower.
};

struct Settings {
  MergeOrder merge_order = MergeOrder::first;
  uint32_t max_iterations = 1000;  // For one loop, in all.
  bool traces = false;
  bool checks_at_run_time = false;          // The oracle stands in for the checker.
  bool breaks_pair = false;                 // Makes the joiner unsound, to show that the fuzzer notices.
  const MergeRules* merge_rules = nullptr;  // Null for the checker's own.
};

}  // namespace miser::borrow
