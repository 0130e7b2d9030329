#include "passes/opt/promote_slots.h"

#include <algorithm>

#include "ir/dominators.h"
#include "ir/edit.h"

namespace miser {
namespace {

using namespace mir;

Cfg::Neighbours dominance_frontiers(const Cfg& cfg, const Dominators& dominators) {
  Cfg::Neighbours frontiers(cfg.size());
  for (BlockId join : cfg.order) {
    for (BlockId block : cfg.predecessors[join]) {
      for (; block != dominators.parent(join); block = dominators.parent(block)) {
        if (!frontiers[block].empty() && frontiers[block].back() == join) break;
        frontiers[block].push_back(join);
      }
    }
  }
  return frontiers;
}

class Promotion {
 public:
  Promotion(Function& function, Program& program)
      : function_(function),
        program_(program),
        cfg_(cfg_of(function)),
        dominators_(cfg_),
        accesses_(function.slots.size()),
        joined_slots_(cfg_.size()),
        current_(function.slots.size()) {}

  void run() {
    find_accesses();
    place_parameters();
    rename();
    replacements_.apply(function_);
    if (!unwritten_) return;
    std::vector<Instr>& entry = function_.blocks[entry_block].instrs;
    entry.insert(entry.begin(),
                 {Literal{program_.constants.integer(0)}, {}, {unwritten_}, entry.front().origin});
  }

 private:
  struct Accesses {
    std::vector<BlockId> writers;
    std::vector<BlockId> readers;  // Those that read it before they write it.
  };

  void find_accesses() {
    for (BlockId block : cfg_.order) {
      auto is_noted = [&](const std::vector<BlockId>& blocks) {
        return !blocks.empty() && blocks.back() == block;
      };
      for (const Instr& instr : function_.blocks[block].instrs) {
        if (const auto* write = instr.as<WriteSlot>()) {
          if (!is_noted(accesses_[write->slot].writers)) accesses_[write->slot].writers.push_back(block);
        } else if (const auto* read = instr.as<ReadSlot>()) {
          Accesses& slot = accesses_[read->slot];
          if (!is_noted(slot.writers) && !is_noted(slot.readers)) slot.readers.push_back(block);
        }
      }
    }
  }

  void place_parameters() {
    Cfg::Neighbours frontiers = dominance_frontiers(cfg_, dominators_);
    // Each table holds the last slot that it was true of, so none needs clearing.
    Table<BlockId, SlotId> writes(cfg_.size());
    Table<BlockId, SlotId> is_live_in(cfg_.size());
    for (SlotId slot : accesses_.ids()) {
      const Accesses& accesses = accesses_[slot];
      if (is_written_once_first(accesses)) continue;
      for (BlockId block : accesses.writers) writes[block] = slot;
      for (BlockId block : accesses.readers) is_live_in[block] = slot;
      for (std::vector<BlockId> pending = accesses.readers; !pending.empty();) {
        BlockId block = pending.back();
        pending.pop_back();
        for (BlockId from : cfg_.predecessors[block]) {
          if (writes[from] != slot && std::exchange(is_live_in[from], slot) != slot) pending.push_back(from);
        }
      }
      for (std::vector<BlockId> pending = accesses.writers; !pending.empty();) {
        BlockId block = pending.back();
        pending.pop_back();
        for (BlockId join : frontiers[block]) {
          std::vector<SlotId>& slots = joined_slots_[join];
          if (is_live_in[join] != slot || (!slots.empty() && slots.back() == slot)) continue;
          slots.push_back(slot);
          function_.add_parameter(join, function_.slots[slot].type);
          pending.push_back(join);
        }
      }
    }
  }

  // Then it needs no parameter, and its long life costs nothing here.
  bool is_written_once_first(const Accesses& slot) const {
    return slot.writers.size() == 1 &&
           std::all_of(slot.readers.begin(), slot.readers.end(), [&](BlockId reader) {
             return reader != slot.writers.front() && dominators_.dominates(slot.writers.front(), reader);
           });
  }

  void rename() {
    for (BlockId id : dominators_.preorder()) {
      Block& block = function_.blocks[id];
      size_t parameter = block.parameters.size() - joined_slots_[id].size();
      for (SlotId slot : joined_slots_[id]) current_[slot].push_back({id, block.parameters[parameter++]});
      for (const Instr& instr : block.instrs) {
        if (const auto* write = instr.as<WriteSlot>())
          current_[write->slot].push_back({id, instr.operands[0]});
        if (const auto* read = instr.as<ReadSlot>())
          replacements_.replace(instr.result(), value_of(read->slot, id));
      }
      std::erase_if(block.instrs,
                    [](const Instr& instr) { return instr.is<ReadSlot>() || instr.is<WriteSlot>(); });
      for (Edge& edge : block.edges) {
        for (SlotId slot : joined_slots_[edge.target]) edge.arguments.push_back(value_of(slot, id));
      }
    }
  }

  // Blocks come in preorder, so a write that does not dominate this block dominates no later one.
  ValueId value_of(SlotId slot, BlockId block) {
    std::vector<Write>& writes = current_[slot];
    while (!writes.empty() && !dominators_.dominates(writes.back().block, block)) writes.pop_back();
    if (!writes.empty()) return writes.back().value;
    if (!unwritten_) unwritten_ = function_.add_value(word_type);
    return unwritten_;
  }

  struct Write {
    BlockId block;
    ValueId value;
  };

  Function& function_;
  Program& program_;
  Cfg cfg_;
  Dominators dominators_;
  Table<SlotId, Accesses> accesses_;
  Table<BlockId, std::vector<SlotId>> joined_slots_;  // The slots that its last parameters stand for.
  Table<SlotId, std::vector<Write>> current_;
  Replacements replacements_;
  ValueId unwritten_;  // What a slot holds on a path that never reads it.
};

void drop_promoted_slots(Function& function) {
  Table<SlotId, Slot> old = std::exchange(function.slots, {});
  Table<SlotId, SlotId> renamed(old.size());
  for (Block& block : function.blocks) {
    for (Instr& instr : block.instrs) {
      auto* make = instr.as<MakeInSlot>();
      if (make == nullptr) continue;
      if (!renamed[make->slot]) renamed[make->slot] = function.slots.add(old[make->slot]);
      make->slot = renamed[make->slot];
    }
  }
}

}  // namespace

void promote_slots(mir::Function& function, mir::Program& program) {
  if (function.slots.empty()) return;
  sort_blocks(function);
  Promotion(function, program).run();
  drop_promoted_slots(function);
}

}  // namespace miser
