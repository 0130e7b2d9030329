// Copies Core that has no Match left in it. What the copy binds is new: variables, labels and functions.
#pragma once

#include <unordered_map>

#include "frontend/budget.h"
#include "ir/core/core.h"

namespace miser::core {

class Copier {
 public:
  Copier(core::Program& program, Budget& budget) : program_(program), budget_(budget) {}

  // Copies of these expressions stand in for those.
  std::unordered_map<core::ExprId, core::ExprId> replacements;

  core::VariableId rename(core::VariableId variable);  // Gives the variable's name in the copies from now on.
  core::ExprId copy(core::ExprId id);

 private:
  FunctionId copy(FunctionId id);
  void follow(core::VariableId& variable) const;
  void follow(core::Place& place);

  core::Program& program_;
  Budget& budget_;
  std::unordered_map<core::VariableId, core::VariableId> variables_;
  std::unordered_map<core::LabelId, core::LabelId> labels_;
};

}  // namespace miser::core
