// Where a debugger finds variables. Under `-O0 -g`, each `observe` stores its value in a word that nothing
// else uses: in slot 0 of its function, or for a top-level value, in the data named `top_level_symbol`.
// Lowering to Cmm and the debug information both number the words by this.
#pragma once

#include <map>
#include <vector>

#include "ir/mir/mir.h"

namespace miser::mir {

inline constexpr char top_level_symbol[] = "miser_top_level_values";

class ObservedVariables {
 public:
  static ObservedVariables in_frame(const Program& program, const Function& function) {
    ObservedVariables found;
    found.add(program, function, /*is_top_level=*/false);
    return found;
  }
  static ObservedVariables at_top_level(const Program& program) {
    ObservedVariables found;
    for (const Function& function : program.functions) found.add(program, function, /*is_top_level=*/true);
    return found;
  }

  const std::vector<Variable>& by_word() const { return variables_; }
  uint32_t word_of(const Variable& variable) const { return words_.at({variable.span, variable.type}); }

 private:
  void add(const Program& program, const Function& function, bool is_top_level) {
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

  std::vector<Variable> variables_;
  std::map<std::pair<Span, TypeId>, uint32_t> words_;
};

}  // namespace miser::mir
