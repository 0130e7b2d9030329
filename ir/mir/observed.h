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
  static ObservedVariables in_frame(const Program& program, const Function& function);
  static ObservedVariables at_top_level(const Program& program);

  const std::vector<Variable>& by_word() const { return variables_; }
  uint32_t word_of(const Variable& variable) const { return words_.at({variable.span, variable.type}); }

 private:
  void add(const Program& program, const Function& function, bool is_top_level);

  std::vector<Variable> variables_;
  std::map<std::pair<Span, TypeId>, uint32_t> words_;
};

}  // namespace miser::mir
