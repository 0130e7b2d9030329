#include "ir/mir/verify.h"

#include "ir/mir/print.h"
#include "ir/verify_graph.h"
#include "support/cases.h"

namespace miser::mir {
namespace {

bool is_well_formed(const Instr& instr, const Function& function, const Program& program) {
  size_t operands = instr.operands.size();
  auto takes = [&](size_t operand_count, size_t result_count) {
    return operands == operand_count && instr.results.size() == result_count;
  };
  auto returns = [&](size_t count, bool is_tail) {
    return is_tail ? instr.results.empty() && count == function.result_count : instr.results.size() == count;
  };
  auto has_field = [&](auto field) { return field.index < program.shapes[field.shape].size(); };
  return match(
      instr.op, [&](Literal) { return takes(0, 1); },
      [&](Primitive primitive) { return takes(info(primitive.op).arity, 1); },
      [&](Check check) { return takes(check.kind == Check::Kind::bounds ? 2 : 1, 0); },
      [&](Make make) { return takes(program.shapes[make.shape].size(), 1); },
      [&](MakeInSlot make) { return takes(program.shapes[make.shape].size(), 1); },
      [&](Field field) { return takes(1, 1) && has_field(field); },
      [&](SetField field) { return takes(2, 0) && has_field(field); },
      [&](ReadSlot read) { return takes(0, 1) && read.slot.index < function.slots.size(); },
      [&](WriteSlot write) { return takes(1, 0) && write.slot.index < function.slots.size(); },
      [&](MakeClosure make) {
        const Function& code = program.functions[make.function];
        return !code.is_removed() && operands < code.parameters().size() && code.result_count == 1;
      },
      [&](Apply apply) { return operands >= 2 && returns(1, apply.is_tail); },
      [&](Call call) {
        const Function& callee = program.functions[call.callee];
        return !callee.is_removed() && operands == callee.parameters().size() &&
               returns(callee.result_count, call.is_tail);
      },
      [&](CallExternal call) { return takes(program.externals[call.callee].parameters.size(), 1); },
      [&](Describe describe) { return takes(program.types.variables_of(describe.type).size(), 1); },
      [&](Compare) { return takes(3, 1); }, [&](Hash) { return takes(2, 1); },
      [&](Catch) { return takes(0, 1); }, [&](Branch) { return takes(1, 0); },
      [&](Switch) { return takes(1, 0); }, [&](Raise) { return takes(1, 0); },
      [&](Return) { return takes(function.result_count, 0); }, [](auto) { return true; });
}

std::string verify(const Program& program, FunctionId id) {
  const Function& function = program.functions[id];
  std::optional<GraphFault> found = verify_graph(function, [&](const Instr& instr) {
    return ControlTraits{may_raise(instr, program), is_tail_call(instr)};
  });
  std::string fault = found ? found->message : "";
  for (BlockId block : function.blocks.ids()) {
    size_t step = 0;
    for (const Instr& instr : function.blocks[block].instrs) {
      ++step;
      if (!fault.empty() || is_well_formed(instr, function, program)) continue;
      fault = fmt::format("block {}: instruction {} has the wrong operands or results", block.index, step);
    }
  }
  return fault;
}

}  // namespace

std::string verify(const Program& program) {
  for (FunctionId id : program.functions.ids()) {
    if (program.functions[id].is_removed()) continue;
    std::string fault = verify(program, id);
    if (!fault.empty()) return fmt::format("{}, in\n{}", fault, to_string(list(program, id)));
  }
  return {};
}

}  // namespace miser::mir
