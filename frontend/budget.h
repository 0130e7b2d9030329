// A bound on the frontend's time and memory that is linear in the size of the source.
//
// A few lines of ML can double a type, a signature or a functor's code forty times over. So whatever may take
// more than linear work spends from one budget, and a program that exhausts it gets `error[limit]`. A step is
// about a word of memory, or ten nanoseconds.
#pragma once

#include <cstddef>
#include <stdexcept>

#include "support/diagnostics.h"

namespace miser {

struct TooLarge : std::length_error {
  TooLarge() : std::length_error("the program is past a limit of the frontend") {}

  // `where` is the code that was in hand.
  static Diagnostic at(Span where) {
    return Diagnostic{Severity::error, Code::limit, where, "this is too large for Miser to compile"}.hint(
        "look for a type, a signature or a functor that doubles the one before it, or for thousands of "
        "nested or repeated parts");
  }
};

class Budget {
 public:
  // What some common things cost, in steps.
  static constexpr size_t visit = 4;         // A walk looks at one node.
  static constexpr size_t table_entry = 16;  // A key is added to a table.

  Span working_on;  // The code in hand, for the error.

  void allow_for_source(size_t bytes) { steps_left_ += bytes * steps_per_source_byte; }

  // Both throw TooLarge.
  void spend(size_t steps) {
    if (steps > steps_left_) throw TooLarge();
    steps_left_ -= steps;
  }
  void spend_bytes(size_t bytes) { spend(bytes / sizeof(void*)); }

 private:
  static constexpr size_t steps_per_source_byte = 100;
  size_t steps_left_ = 50'000'000;
};

// Runs a pass. If that exhausts the budget, reports the code that was in hand.
template <class Pass>
void within_budget(const Budget& budget, Diagnostics& diagnostics, Pass pass) {
  try {
    pass();
  } catch (const TooLarge&) {
    diagnostics.add(TooLarge::at(budget.working_on));
  }
}

}  // namespace miser
