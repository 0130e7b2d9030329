// Copying and renumbering code, for the passes that inline, specialise or duplicate it.
#pragma once

#include "ir/edit.h"
#include "ir/mir/mir.h"

namespace miser::opt {

// Calls `visit` with each value that a block defines or uses, by reference.
template <class Visit>
void for_each_value(mir::Block& block, Visit visit) {
  for (ValueId& parameter : block.parameters) visit(parameter);
  for (mir::Instr& instr : block.instrs) {
    for (ValueId& result : instr.results) visit(result);
  }
  for_each_use(block, visit);
}

// Numbers the values densely, so that tables of them are as small as the function.
inline void renumber_values(mir::Function& function) {
  Table<ValueId, mir::TypeId> old_types = std::exchange(function.types, {});
  Table<ValueId, ValueId> renamed(old_types.size());
  for (mir::Block& block : function.blocks) {
    for_each_value(block, [&](ValueId& value) {
      if (!renamed[value]) renamed[value] = function.add_value(old_types[value]);
      value = renamed[value];
    });
  }
}

}  // namespace miser::opt
