// The judges of machine code. It may have come from anywhere, so each gives the first fault that it finds.
#pragma once

#include <optional>
#include <string_view>

#include "backend/machine.h"

namespace miser::machine {

// verify.cpp: the graph, each instruction's operands and, after layout, the frames.
std::optional<Fault> find_fault(const Program& program);

// regalloc/check.cpp: that each location is one that its instruction allows and, until layout, that it holds
// the right value on every path. The program must have passed find_fault.
std::optional<Fault> find_allocation_fault(const Program& program);

// It names the function, the block and the instruction.
Fault fault_at(const Program& program, const Function& function, BlockId block, const Instr& instr,
               std::string_view problem);

bool has_right_edge_count(const Block& block);

}  // namespace miser::machine
