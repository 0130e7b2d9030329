// MISER_GC_STRESS: collects at every refill, and checks by a full scan that no write barrier was missed.
#pragma once

#include "runtime/nursery.h"

namespace miser::runtime {

struct Roots {
  const Word* stack_top;
  const char* first_variable;
  const char* last_variable;
  int scanned_kind;  // Boehm's number for the objects that may hold pointers.
};

void collect_under_stress(const Roots& roots);

}  // namespace miser::runtime
