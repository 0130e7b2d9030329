// The knobs of the back end.
#pragma once

#include <cstdint>

namespace miser::machine {

enum class Allocator : uint8_t { ssa, colouring };

// One instruction can read this many words at once: a conditional move that compares with an indexed word.
inline constexpr int fewest_registers = 5;

struct Settings {
  int registers = 0;  // At most this many of each type. Zero: all.
  Allocator allocator = Allocator::ssa;
};

}  // namespace miser::machine
