#include "ir/mir/observed.h"

namespace miser::mir {

ObservedVariables ObservedVariables::in_frame(const Program& program, const Function& function) {
  ObservedVariables found;
  found.add(program, function, false);
  return found;
}

ObservedVariables ObservedVariables::at_top_level(const Program& program) {
  ObservedVariables found;
  for (const Function& function : program.functions) found.add(program, function, true);
  return found;
}

void ObservedVariables::add(const Program& program, const Function& function, bool is_top_level) {
  if (program.generics.variables.empty()) return;
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (!instr.is<Observe>()) continue;
      const Variable& variable = program.generics.variables[instr.as<Observe>()->variable];
      if ((variable.kind == Variable::Kind::top_level) != is_top_level) continue;
      if (words_.try_emplace({variable.span, variable.type}, uint32_t(variables_.size())).second)
        variables_.push_back(variable);
    }
  }
}

}  // namespace miser::mir
