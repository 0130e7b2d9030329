// Register allocation, in one forward walk over each function's blocks.
//
// The allocator keeps track of what is in each register. When it needs one and none is free, it evicts the
// value whose next use is furthest away, and reloads it at that use; a call evicts from the registers that it
// clobbers. So a live range is split exactly where the pressure is, and a call on a cold path costs the hot
// path nothing. A block starts with the registers of its busiest predecessor, and the other edges get moves.
// This follows Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs" (2009),
// but picks the registers in the same walk.
//
// Callees are allocated first, so a call clobbers only the registers that its callee really writes.
#include <algorithm>

#include "backend/backend.h"
#include "backend/regalloc/context.h"
#include "ir/components.h"
#include "support/internal_error.h"

namespace miser::machine {
namespace {

RegisterSet clobbers_of(const Program& program, const Function& function) {
  RegisterSet written;
  for (BlockId block : function.blocks.ids()) {
    // An exception may come from C, which does not restore the registers it saved.
    if (function.notes[block].is_landing) return all_registers;
    for (const Instr& instr : function.blocks[block].instrs) {
      if (has_callee(instr)) written |= constraints_of(program, function, instr).clobbers;
      for (Location location : instr.op.locations) {
        if (location.is_register()) written.add(location.reg());
      }
      Opcode opcode = instr.op.opcode;
      if (opcode == Opcode::mul_high || opcode == Opcode::quotient) written.add(Register::rdx);
    }
  }
  return written & all_registers;
}

bool is_brief(const AllocationContext& context) {
  for (const Block& block : context.function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (may_run_long(context.program, instr)) return false;
    }
  }
  return context.loops.headers().empty();
}

void allocate_function(const Program& program, Function& function, bool is_recursive) {
  AllocationContext context(program, function, is_recursive);
  function.parameter_locations.resize(function.blocks.size());
  for (BlockId block : function.blocks.ids()) {
    choose_start(context, block);
    allocate_block(context, block);
  }
  for (BlockId block : function.blocks.ids()) {
    if (function.blocks[block].terminator().op.opcode == Opcode::jump) connect_jump(context, block);
  }
  hoist_spills(context);
  share_spill_slots(context);
  if (is_recursive) return;  // Its callers go on assuming the worst.
  function.clobbers = clobbers_of(program, function);
  function.is_brief = is_brief(context);
}

CallGraph call_graph_of(const Program& program) {
  CallGraph callees(program.functions.size());
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      for (const Instr& instr : block.instrs) {
        if (FunctionId callee = direct_callee(instr)) callees[id].push_back(callee);
      }
    }
  }
  return callees;
}

}  // namespace

void allocate_registers(Program& program) {
  require(program.stage == Stage::selected, "registers are allocated twice");
  CallGraph callees = call_graph_of(program);
  for (const std::vector<FunctionId>& component : components_of(callees)) {
    for (FunctionId id : component) {
      bool is_recursive = component.size() > 1 || std::count(callees[id].begin(), callees[id].end(), id) > 0;
      if (!program.functions[id].is_removed())
        allocate_function(program, program.functions[id], is_recursive);
    }
  }
  program.stage = Stage::allocated;
}

}  // namespace miser::machine
