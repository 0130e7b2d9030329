#include "passes/opt/promote_slots.h"

#include "passes/opt/instructions.h"
#include "passes/opt/ssa.h"

namespace miser {
namespace {

using namespace mir;

void drop_promoted_slots(Function& function) {
  Table<SlotId, Slot> old = std::exchange(function.slots, {});
  Table<SlotId, SlotId> renamed(old.size());
  for (Instr& instr : instructions_of(function)) {
    auto* make = instr.as<MakeInSlot>();
    if (make == nullptr) continue;
    if (!renamed[make->slot]) renamed[make->slot] = function.slots.add(old[make->slot]);
    make->slot = renamed[make->slot];
  }
}

}  // namespace

void promote_slots(mir::Function& function, mir::Program& program) {
  if (function.slots.empty()) return;
  sort_blocks(function);
  SsaBuilder ssa(function);
  for (const Slot& slot : function.slots) ssa.add_variable(slot.type);
  for (BlockId id : function.blocks.ids()) {
    std::vector<Instr>& instrs = function.blocks[id].instrs;
    for (const Instr& instr : instrs) {
      if (const auto* write = instr.as<WriteSlot>()) ssa.write(write->slot, id, instr.operands[0]);
      if (const auto* read = instr.as<ReadSlot>()) ssa.read(read->slot, id, instr.result());
    }
    std::erase_if(instrs, [](const Instr& instr) { return instr.is<ReadSlot>() || instr.is<WriteSlot>(); });
  }
  // This is what a slot holds on a path that never reads it.
  if (ValueId unwritten = ssa.finish()) {
    function.types[unwritten] = word_type;
    std::vector<Instr>& entry = function.blocks[entry_block].instrs;
    entry.insert(entry.begin(), opt::integer_literal(0, unwritten, entry.front().origin, program));
  }
  drop_promoted_slots(function);
}

}  // namespace miser
