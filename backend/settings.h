// The knobs of the back end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace miser::machine {

enum class Allocator : uint8_t { ssa, colouring };

// One instruction can read this many words at once: a `select` that compares with an indexed word.
inline constexpr int fewest_registers = 5;

std::vector<std::string> target_names();
std::string host_target();  // The one that this compiler was built for.

struct Settings {
  std::string target = host_target();
  int registers = 0;  // At most this many of each type. Zero: all.
  Allocator allocator = Allocator::ssa;
};

}  // namespace miser::machine
