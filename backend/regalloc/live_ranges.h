// Where each value is, and for how long, in allocated code. It is found from the code, so any allocator will
// do.
#pragma once

#include <string>
#include <vector>

#include "backend/machine.h"

namespace miser::machine {

// Its positions are the numbers, from 0, of the lines that `list` gives.
struct LiveRange {
  struct Piece {
    std::string location;  // Its name.
    size_t first;
    size_t last;
  };
  ValueId value;
  std::vector<Piece> pieces;  // By first line. They overlap where the value is in a register and in its slot.
  std::vector<size_t> spills;
  std::vector<size_t> reloads;
};

// In order of value. Constants have none.
std::vector<LiveRange> live_ranges(const Program& program, const Function& function);

}  // namespace miser::machine
