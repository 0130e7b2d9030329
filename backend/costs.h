// The work that allocated code does, by class. It is what `--stats` and `miser run --count` add up.
#pragma once

#include <array>

#include "backend/machine.h"

namespace miser::machine {

// Up to `calls`, these are the classes of machine code. `emitted` counts the instructions that the assembler
// gets for it.
enum class Work : uint8_t {
  arithmetic,
  moves,
  loads,
  stores,
  spills,
  reloads,
  branches,
  calls,
  allocations,
  emitted
};
inline constexpr std::array work_names = {"arithmetic", "moves",    "loads", "stores",      "spills",
                                          "reloads",    "branches", "calls", "allocations", "emitted"};

struct Tally {
  std::array<uint64_t, work_names.size()> counts{};

  uint64_t& operator[](Work work) { return counts[size_t(work)]; }
  uint64_t operator[](Work work) const { return counts[size_t(work)]; }
  void add(const Tally& other, uint64_t times = 1);
  uint64_t instructions() const;
};

// An instruction counts once. So does an operand in memory, and the move that a two-address form needs.
// Only emission knows what is `emitted`.
Tally cost_of(const Program& program, const Function& function, const Instr& instr);

// Of each instruction of the program, once.
Tally static_cost_of(const Program& program);

}  // namespace miser::machine
