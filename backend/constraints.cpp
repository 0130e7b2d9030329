#include "backend/constraints.h"

#include <algorithm>
#include <span>

#include "backend/architecture.h"

namespace miser::machine {
namespace {

struct Convention {
  RegisterSet registers;
  Location::Kind others;
};

Convention miser_convention(const Program& program) {
  return {architecture_of(program).miser_arguments & program.target.allocatable, Location::Kind::overflow};
}

Locations assign(const Function& function, std::span<const ValueId> values, Convention left) {
  Locations locations;
  uint32_t in_memory = 0;
  for (ValueId value : values) {
    RegisterSet unused = left.registers & class_of(function.types[value]);
    if (unused.empty()) {
      locations.emplace_back(left.others, in_memory++);
    } else {
      locations.emplace_back(unused.first());
      left.registers.remove(unused.first());
    }
  }
  return locations;
}

void fix_operands(Constraints& constraints, const Locations& locations) {
  for (size_t place = 0; place < locations.size(); ++place) {
    constraints.operands[place].fixed = locations[place];
    if (locations[place].is_register()) constraints.clobbers.add(locations[place].reg());
  }
}

void constrain_call(Constraints& constraints, const Program& program, const Function& function,
                    const Instr& call) {
  const Architecture& architecture = architecture_of(program);
  Convention c_convention{architecture.c_arguments, Location::Kind::outgoing};
  Callee callee = call.op.callee;
  std::span<const ValueId> arguments = call.operands;
  if (callee.kind == Callee::Kind::indirect) arguments = arguments.first(arguments.size() - 1);
  Locations locations = assign(
      function, arguments, callee.kind == Callee::Kind::external ? c_convention : miser_convention(program));

  switch (callee.kind) {
    case Callee::Kind::function:
      constraints.clobbers = program.functions[FunctionId(callee.id)].clobbers & architecture.registers;
      break;
    case Callee::Kind::external:
      constraints.clobbers = architecture.registers - architecture.preserved_by_c;
      break;
    case Callee::Kind::indirect: {
      // The code is usually found through a closure that is an argument too.
      size_t twin =
          size_t(std::find(arguments.begin(), arguments.end(), call.operands.back()) - arguments.begin());
      bool has_twin = twin < arguments.size() && locations[twin].is_register();
      locations.push_back(has_twin ? locations[twin] : Location(architecture.indirect_callee));
      constraints.clobbers = architecture.registers;
    }
  }
  fix_operands(constraints, locations);
  constraints.results =
      assign(function, call.results, miser_convention(program));  // For one result, C agrees.
}

}  // namespace

RegisterSet clobbers_of(const Program& program, const Function& function) {
  RegisterSet written;
  for (BlockId block : function.blocks.ids()) {
    // An exception may come from C, which does not restore the registers it saved.
    if (function.notes[block].is_landing) return all_registers;
    for (const Instr& instr : function.blocks[block].instrs) {
      if (instr.op.opcode != Opcode::move) written |= constraints_of(program, function, instr).clobbers;
      for (Location location : instr.op.locations) {
        if (location.is_register()) written.add(location.reg());
      }
    }
  }
  return written & architecture_of(program).registers;
}

Constraints constraints_of(const Program& program, const Function& function, const Instr& instr) {
  Constraints constraints;
  constraints.operands.resize(instr.operands.size());
  switch (instr.op.opcode) {
    using enum Opcode;
    case receive: constraints.results = assign(function, instr.results, miser_convention(program)); break;
    case ret:
    case raise: fix_operands(constraints, assign(function, instr.operands, miser_convention(program))); break;
    case call:
    case invoke:
    case tail_call: constrain_call(constraints, program, function, instr); break;
    default: architecture_of(program).constrain(constraints, function, instr);
  }
  return constraints;
}

}  // namespace miser::machine
