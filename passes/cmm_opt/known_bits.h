// What is known of a word's bits. It shows when a shift loses nothing, and so when tagging cancels.
#pragma once

#include <cstdint>

#include "ir/cmm/cmm.h"

namespace miser::cmm_opt {

struct KnownBits {
  uint64_t zeros = 0;
  uint64_t ones = 0;
  int sign_copies = 0;  // How far it can be shifted left and back again without change.

  static KnownBits exactly(int64_t value);
  static KnownBits at_most(uint64_t mask);  // No bit is set outside the mask.

  bool is_exact() const { return (zeros | ones) == UINT64_MAX; }
  bool fits(uint64_t mask) const { return (zeros | mask) == UINT64_MAX; }
  bool is_boolean() const { return fits(1); }
  bool is_natural() const { return fits(INT64_MAX); }
};

KnownBits either(KnownBits a, KnownBits b);
KnownBits known_result(cmm::Operator op, KnownBits a, KnownBits b);

}  // namespace miser::cmm_opt
