#include "passes/opt/cast_tail_calls.h"

#include <algorithm>
#include <set>

#include "ir/edit.h"
#include "ir/llbc.h"
#include "passes/opt/parameter_webs.h"

namespace miser::opt {
namespace {

using namespace mir;

bool is_only_cast_and_returned(const Instr& call, const Block* block, const Function& function) {
  Values result = call.results;
  bool is_cast = false;
  for (const Instr* next = &call + 1;;) {
    if (next->is<Jump>() && block->edges[0].arguments == result &&
        !function.blocks[block->edges[0].target].loop.origin.span.file) {
      block = &function.blocks[block->edges[0].target];
      result = block->parameters;
      next = block->instrs.data();
    } else if ((next->is<Coerce>() || (is_cast && next->is<Opaque>())) && next->operands == result) {
      is_cast = true;
      result = (next++)->results;
    } else {
      return is_cast && next->is<Return>() && next->operands == result;
    }
  }
}

// The blocks in the frame, and whatever is computed from one, if its type allows it to be one. The address of
// a borrowed variable is always a borrow or a `word`.
std::set<ValueId> frame_addresses(const Function& function, const Types& types) {
  std::set<ValueId> found;
  std::set<TypeId> other_blocks;
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (!instr.is<MakeInSlot>() && !(instr.is<MakeClosure>() && instr.as<MakeClosure>()->is_in_frame))
        continue;
      found.insert(instr.result());
      if (TypeId type = function.types[instr.result()]; !llbc::is_borrow(type, types))
        other_blocks.insert(type);
    }
  }
  auto is_found = [&](ValueId value) { return found.contains(value); };
  auto may_be_one = [&](TypeId type) {
    return type == word_type || llbc::is_borrow(type, types) ||
           std::ranges::any_of(other_blocks, [&](TypeId block) { return types.agree(block, type); });
  };
  for (size_t known = 0; std::exchange(known, found.size()) != found.size();) {
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (std::ranges::none_of(instr.operands, is_found)) continue;
        for (ValueId result : instr.results) {
          if (instr.is<Coerce>() || may_be_one(function.types[result])) found.insert(result);
        }
      }
    }
    for_each_passing(function, [&](ValueId argument, ValueId parameter) {
      if (is_found(argument)) found.insert(parameter);
    });
  }
  return found;
}

}  // namespace

void make_cast_tail_calls(Function& function, Program& program) {
  std::optional<std::set<ValueId>> addresses;
  auto is_address = [&](ValueId value) { return addresses->contains(value); };
  bool has_changed = false;
  for (Block& block : function.blocks) {
    for (size_t index = 0; index + 1 < block.instrs.size(); ++index) {
      const Instr& call = block.instrs[index];
      if (!(call.is<Call>() || call.is<Apply>()) || !is_only_cast_and_returned(call, &block, function))
        continue;
      if (!addresses) addresses = frame_addresses(function, program.types);
      if (std::ranges::any_of(call.operands, is_address)) continue;
      make_tail_call(block, index);
      has_changed = true;
    }
  }
  if (!has_changed) return;
  sort_blocks(function);
  // The result is now of the callee's type as much as of its own.
  function.results = {word_type};
  program.has_equations |= program.has_casts;
}

}  // namespace miser::opt
