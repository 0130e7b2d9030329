#include "passes/opt/replace_scalars.h"

#include <set>

#include "passes/opt/known_values.h"
#include "passes/opt/promote_slots.h"
#include "passes/opt/unbox_parameters.h"

namespace miser::opt {
namespace {

using namespace mir;

// For each mutable block that is only read and written, its size, and zero for every other value. It is empty
// if the function makes no mutable block.
Table<ValueId, size_t> find_local_blocks(const Function& function, const Program& program) {
  Table<ValueId, size_t> sizes;
  for (const Instr& instr : instructions_of(function)) {
    const auto* make = instr.as<Make>();
    if (!instr.is<MakeInSlot>() && (make == nullptr || !program.shapes[make->shape].has_mutable_field()))
      continue;
    sizes.resize(function.types.size(), 0);
    sizes[instr.result()] = instr.operands.size();
  }
  if (sizes.empty()) return sizes;
  for (const Instr& instr : instructions_of(function)) {
    const auto* read = instr.as<Field>();
    const auto* write = instr.as<SetField>();
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      size_t& size = sizes[instr.operands[place]];
      bool is_access =
          (read != nullptr && read->index < size) || (write != nullptr && place == 0 && write->index < size);
      if (!is_access) size = 0;
    }
  }
  for_each_passing(function, [&](ValueId argument, ValueId /*parameter*/) { sizes[argument] = 0; });
  return sizes;
}

bool replace_mutable_blocks(Function& function, Program& program, Remarks& remarks) {
  Table<ValueId, size_t> sizes = find_local_blocks(function, program);
  Table<ValueId, SlotId> first_slot(sizes.size());
  size_t slots_before = function.slots.size();
  for (ValueId value : sizes.ids()) {
    if (sizes[value] == 0) continue;
    first_slot[value] = SlotId(function.slots.size());
    function.slots.resize(function.slots.size() + sizes[value]);
  }
  if (function.slots.size() == slots_before) return false;

  auto slot = [&](ValueId block, size_t field) { return SlotId(first_slot[block].index + field); };
  for (Block& block : function.blocks) {
    for (Instr& instr : std::exchange(block.instrs, {})) {
      if ((instr.is<Make>() || instr.is<MakeInSlot>()) && first_slot[instr.result()]) {
        remarks.done("blocks", instr.origin, "this block becomes local variables: it does not escape");
        for (size_t field = 0; field < instr.operands.size(); ++field) {
          function.slots[slot(instr.result(), field)].type = function.types[instr.operands[field]];
          block.instrs.push_back(
              {WriteSlot{slot(instr.result(), field)}, {instr.operands[field]}, {}, instr.origin});
        }
        continue;
      }
      if (!instr.operands.empty() && first_slot[instr.operands[0]]) {
        instr.op = instr.is<Field>() ? Op(ReadSlot{slot(instr.operands[0], instr.as<Field>()->index)})
                                     : Op(WriteSlot{slot(instr.operands[0], instr.as<SetField>()->index)});
        instr.operands.erase(instr.operands.begin());
      }
      block.instrs.push_back(std::move(instr));
    }
  }
  promote_slots(function, program);
  return true;
}

// What a use, other than a read or a write of a field, does with a block.
std::string fate_at(const Instr& use, const Program& program) {
  if (const auto* call = use.as<Call>())
    return fmt::format("is passed to `{}`", program.functions[call->callee].identity.name);
  if (use.is<Apply>() || use.is<CallExternal>()) return "is passed to code that is not known";
  if (use.is<Return>()) return "is returned";
  if (use.is<Raise>()) return "is raised";
  if (use.is<MakeClosure>()) return "is captured by a closure";
  if (use.is<WriteGlobal>()) return "is kept in a global";
  bool is_stored = use.is<Make>() || use.is<MakeArray>() || use.is<SetField>();
  return is_stored ? "is stored in another block" : "is used as a whole";
}

void explain_remaining_blocks(const Function& function, const Program& program, Remarks& remarks) {
  KnownValues known(function, program);
  std::set<ValueId> explained;
  auto explain = [&](ValueId value, const Instr* use) {
    const Instr* make = known.defined_by<Make>(value);
    if (make == nullptr || !explained.insert(value).second) return;
    remarks.declined(make->origin, "{} stays a block: it {}",
                     program.shapes[make->as<Make>()->shape].description,
                     use != nullptr ? fate_at(*use, program) : "meets other values at a join");
  };
  for (const Instr& instr : instructions_of(function)) {
    size_t first = instr.is<Field>() || instr.is<SetField>() ? 1 : 0;
    for (size_t place = first; place < instr.operands.size(); ++place) explain(instr.operands[place], &instr);
  }
  for_each_passing(function, [&](ValueId argument, ValueId /*parameter*/) { explain(argument, nullptr); });
}

}  // namespace

bool replace_scalars(Function& function, Program& program, Remarks& remarks) {
  bool changed = replace_mutable_blocks(function, program, remarks);
  changed |= unbox_parameters(function, program, remarks);
  if (!changed && remarks.are_wanted) explain_remaining_blocks(function, program, remarks);
  return changed;
}

}  // namespace miser::opt
