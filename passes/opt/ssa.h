// SSA construction, for Mir and for Cmm. A variable gets a block parameter at the iterated dominance frontier
// of its writes (Cytron et al., 1991), where it is live.
#pragma once

#include "ir/dominators.h"
#include "ir/edit.h"

namespace miser {

inline Cfg::Neighbours dominance_frontiers(const Cfg& cfg, const Dominators& dominators) {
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

// Tell it of the reads and writes, a block at a time and in order. The edges must not change meanwhile.
template <class Function>
class SsaBuilder {
 public:
  explicit SsaBuilder(Function& function) : function_(function) {}

  SlotId add_variable(typename Function::Type type) { return variables_.add({type}); }

  void write(SlotId slot, BlockId block, ValueId value) {
    note(variables_[slot].writers, block);
    accesses_[block].push_back({slot, value, true});
  }

  // Each use of `result` will be replaced by what the variable holds here.
  void read(SlotId slot, BlockId block, ValueId result) {
    Variable& variable = variables_[slot];
    if (variable.writers.empty() || variable.writers.back() != block) note(variable.readers, block);
    accesses_[block].push_back({slot, result, false});
  }

  // Gives the value that stands for a variable before any write, if one is needed. The caller must define it.
  ValueId finish() {
    place_parameters();
    rename();
    sort_blocks(function_);
    replacements_.apply(function_);
    return unwritten_;
  }

 private:
  struct Variable {
    typename Function::Type type;
    BlockList writers;
    BlockList readers;                                 // Those that read it before they write it.
    std::vector<std::pair<BlockId, ValueId>> history;  // Of its values, while renaming.
  };
  struct Access {
    SlotId slot;
    ValueId value;
    bool is_write;
  };

  static void note(BlockList& blocks, BlockId block) {
    if (blocks.empty() || blocks.back() != block) blocks.push_back(block);
  }

  void place_parameters() {
    Cfg::Neighbours frontiers = dominance_frontiers(cfg_, dominators_);
    // Each table holds the last variable that it was true of, so none needs clearing.
    Table<BlockId, SlotId> writes(cfg_.size());
    Table<BlockId, SlotId> is_live_in(cfg_.size());
    for (SlotId slot : variables_.ids()) {
      const Variable& variable = variables_[slot];
      if (is_written_once_first(variable)) continue;
      for (BlockId block : variable.writers) writes[block] = slot;
      for (BlockId block : variable.readers) is_live_in[block] = slot;
      for (BlockList pending = variable.readers; !pending.empty();) {
        BlockId block = pending.back();
        pending.pop_back();
        for (BlockId from : cfg_.predecessors[block]) {
          if (writes[from] != slot && std::exchange(is_live_in[from], slot) != slot) pending.push_back(from);
        }
      }
      for (BlockList pending = variable.writers; !pending.empty();) {
        BlockId block = pending.back();
        pending.pop_back();
        for (BlockId join : frontiers[block]) {
          std::vector<SlotId>& slots = joined_[join];
          if (is_live_in[join] != slot || (!slots.empty() && slots.back() == slot)) continue;
          slots.push_back(slot);
          function_.add_parameter(join, variable.type);
          pending.push_back(join);
        }
      }
    }
  }

  // Then it needs no parameter, and its long life costs nothing here.
  bool is_written_once_first(const Variable& variable) const {
    return variable.writers.size() == 1 && std::ranges::all_of(variable.readers, [&](BlockId reader) {
             return reader != variable.writers[0] && dominators_.dominates(variable.writers[0], reader);
           });
  }

  void rename() {
    for (BlockId id : dominators_.preorder()) {
      auto& block = function_.blocks[id];
      size_t parameter = block.parameters.size() - joined_[id].size();
      for (SlotId slot : joined_[id])
        variables_[slot].history.emplace_back(id, block.parameters[parameter++]);
      for (auto [slot, value, is_write] : accesses_[id]) {
        if (is_write) variables_[slot].history.emplace_back(id, value);
        if (!is_write) replacements_.replace(value, value_of(slot, id));
      }
      for (Edge& edge : block.edges) {
        for (SlotId slot : joined_[edge.target]) edge.arguments.push_back(value_of(slot, id));
      }
    }
  }

  // Blocks come in preorder, so a write that does not dominate this block dominates no later one.
  ValueId value_of(SlotId slot, BlockId block) {
    auto& history = variables_[slot].history;
    while (!history.empty() && !dominators_.dominates(history.back().first, block)) history.pop_back();
    if (!history.empty()) return history.back().second;
    if (!unwritten_) unwritten_ = function_.add_value(variables_[slot].type);
    return unwritten_;
  }

  Function& function_;
  Cfg cfg_ = cfg_of(function_);
  Dominators dominators_{cfg_};
  Table<SlotId, Variable> variables_;
  Table<BlockId, std::vector<Access>> accesses_{cfg_.size()};
  Table<BlockId, std::vector<SlotId>> joined_{cfg_.size()};  // The variables of its last parameters.
  Replacements replacements_;
  ValueId unwritten_;
};

}  // namespace miser
