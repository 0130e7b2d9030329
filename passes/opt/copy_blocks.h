// Duplicates blocks within a function of Mir or Cmm.
#pragma once

#include <map>
#include <span>

#include "ir/edit.h"

namespace miser {

// Calls `visit` with each value that a block defines, by reference.
template <class Block, class Visit>
void for_each_definition(Block& block, Visit visit) {
  for (ValueId& parameter : block.parameters) visit(parameter);
  for (auto& instr : block.instrs) {
    for (ValueId& result : instr.results) visit(result);
  }
}

// Adds a copy of each block, with new values. Their edges still lead to the originals.
template <class Function>
std::map<BlockId, BlockId> copy_blocks(Function& function, std::span<const BlockId> originals) {
  std::map<BlockId, BlockId> copies;
  std::map<ValueId, ValueId> renamed;
  for (BlockId id : originals) {
    auto copy = function.blocks[id];
    for_each_definition(copy, [&](ValueId& value) {
      ValueId fresh = function.add_value(function.types[value]);
      renamed[std::exchange(value, fresh)] = fresh;
    });
    copies[id] = function.blocks.add(std::move(copy));
  }
  for (auto [original, id] : copies)
    for_each_use(function.blocks[id],
                 [&](ValueId& use) { use = renamed.contains(use) ? renamed[use] : use; });
  return copies;
}

}  // namespace miser
