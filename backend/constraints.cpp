#include "backend/constraints.h"

#include <algorithm>
#include <span>

namespace miser::machine {
namespace {

using enum Register;

struct Convention {
  RegisterSet words;  // Taken in order.
  RegisterSet floats;
  Location::Kind others;
};
constexpr Convention c_arguments{RegisterSet::range(rdi, r9), RegisterSet::range(xmm0, xmm7),
                                 Location::Kind::outgoing};
constexpr RegisterSet preserved_by_c{rbx, rbp, r12, r13};
constexpr Register indirect_callee = r13;

constexpr OperandRule register_or_memory{.may_be_memory = true};
constexpr OperandRule register_or_immediate{.may_be_immediate = true};
constexpr OperandRule anywhere{.may_be_memory = true, .may_be_immediate = true};

Convention miser_convention(const Program& program) {
  return {RegisterSet::range(rax, rbp) & program.target.allocatable,
          program.target.registers_for(Type::floating), Location::Kind::overflow};
}

std::vector<Location> assign(const Function& function, std::span<const ValueId> values, Convention left) {
  std::vector<Location> locations;
  uint32_t in_memory = 0;
  for (ValueId value : values) {
    RegisterSet& unused = function.types[value] == Type::word ? left.words : left.floats;
    if (unused.empty()) {
      locations.emplace_back(left.others, in_memory++);
    } else {
      locations.emplace_back(unused.first());
      unused.remove(unused.first());
    }
  }
  return locations;
}

void fix_operands(Constraints& constraints, const std::vector<Location>& locations) {
  for (size_t place = 0; place < locations.size(); ++place) {
    constraints.operands[place].fixed = locations[place];
    if (locations[place].is_register()) constraints.clobbers.add(locations[place].reg());
  }
}

void constrain_call(Constraints& constraints, const Program& program, const Function& function,
                    const Instr& call) {
  Callee callee = call.op.callee;
  std::span<const ValueId> arguments = call.operands;
  if (callee.kind == Callee::Kind::indirect) arguments = arguments.first(arguments.size() - 1);
  std::vector<Location> locations = assign(
      function, arguments, callee.kind == Callee::Kind::external ? c_arguments : miser_convention(program));

  switch (callee.kind) {
    case Callee::Kind::function:
      constraints.clobbers = program.functions[FunctionId(callee.id)].clobbers;
      break;
    case Callee::Kind::external: constraints.clobbers = all_registers - preserved_by_c; break;
    case Callee::Kind::indirect: {
      // The code is usually found through a closure that is an argument too.
      size_t twin =
          size_t(std::find(arguments.begin(), arguments.end(), call.operands.back()) - arguments.begin());
      bool has_twin = twin < arguments.size() && locations[twin].is_register();
      locations.push_back(has_twin ? locations[twin] : Location(indirect_callee));
      constraints.clobbers = all_registers;
    }
  }
  fix_operands(constraints, locations);
  constraints.results =
      assign(function, call.results, miser_convention(program));  // For one result, C agrees.
}

// The two operands of a test start at `first`.
void constrain_test(Constraints& constraints, const Instr& instr, size_t first) {
  bool is_float = instr.op.test.kind == Test::Kind::ucomisd;
  if (instr.op.memory) {
    constraints.operands[first].may_be_immediate = !is_float;
  } else {
    constraints.operands[first].may_be_memory = !is_float;
    constraints.operands[first + 1] = is_float ? register_or_memory : anywhere;
  }
}

void constrain_shift(Constraints& constraints, const Function& function, const Instr& instr) {
  constraints.is_two_address = true;
  if (function.constants[instr.operands[1]].is_immediate()) {
    constraints.operands[1] = register_or_immediate;
  } else {
    constraints.operands[1].fixed = rcx;
    constraints.clobbers = {rcx};
  }
}

}  // namespace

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
      if (instr.op.opcode == Opcode::mul_high || instr.op.opcode == Opcode::quotient) written.add(rdx);
    }
  }
  return written & all_registers;
}

Constraints constraints_of(const Program& program, const Function& function, const Instr& instr) {
  Constraints constraints{.operands = std::vector<OperandRule>(instr.operands.size())};
  auto allow_last = [&](OperandRule rule) {
    if (!instr.op.memory) constraints.operands.back() = rule;
  };
  switch (instr.op.opcode) {
    using enum Opcode;
    case receive: constraints.results = assign(function, instr.results, miser_convention(program)); break;
    case ret:
    case raise: fix_operands(constraints, assign(function, instr.operands, miser_convention(program))); break;
    case call:
    case invoke:
    case tail_call: constrain_call(constraints, program, function, instr); break;
    case store_pointer: break;
    case store:
    case store_byte:
    case add_to_memory: constraints.operands[0] = register_or_immediate; break;
    case add:
    case sub:
    case imul:
    case bit_and:
    case bit_or:
    case bit_xor:
      constraints.is_two_address = true;
      allow_last(anywhere);
      break;
    case addsd:
    case subsd:
    case mulsd:
    case divsd:
      constraints.is_two_address = true;
      allow_last(register_or_memory);
      break;
    case shl:
    case shr:
    case sar: constrain_shift(constraints, function, instr); break;
    case mul_high:
    case quotient:
    case remainder:
      constraints.operands = {{rax}, register_or_memory};
      constraints.results = {instr.op.opcode == quotient ? rax : rdx};
      constraints.clobbers = {rax, rdx};
      break;
    case neg:
    case fneg:
    case fabs:
    case sqrtsd: constraints.is_two_address = true; break;
    case copy:
    case cvtsi2sd:
    case cvttsd2si: allow_last(register_or_memory); break;
    case set:
    case branch: constrain_test(constraints, instr, 0); break;
    case cmov: constrain_test(constraints, instr, 2); break;
    case load:
    case load_byte:
    case lea:
    case movslq:
    case allocate:
    case trace:
    case move:
    case enter:
    case leave:
    case jump:
    case jump_table:
    case trap: break;
  }
  return constraints;
}

}  // namespace miser::machine
